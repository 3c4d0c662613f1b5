// Turns presentation components into a Scene's lists, and finds what is under a ray in the same terms.
#include <algorithm>
#include <limits>
#include <utility>

#include <tickhall/character_data.hpp>

#include "render/colours.hpp"
#include "render/scene.hpp"

namespace tickhall::detail {
namespace {

constexpr Colour no_flash{0, 0, 0, 0};

glm::mat3 frame_of(const Look& look) {
  const glm::mat3 turned = glm::mat3_cast(look.place.rotation);
  return {turned[0] * look.scale.x, turned[1] * look.scale.y, turned[2] * look.scale.z};
}

std::array<Vec3, 3> half_axes(const glm::mat3& frame, Vec3 size) {
  // A shape needs some thickness to have a normal.
  const Vec3 half = glm::max(glm::abs(size), 1e-3F) / 2.0F;
  std::array axes{frame[0] * half.x, frame[1] * half.y, frame[2] * half.z};
  // A mirroring scale would turn it inside out. Every shape is symmetric in x, so this undoes that and nothing else.
  if (glm::determinant(frame) < 0) axes[0] = -axes[0];
  return axes;
}

/// Calls `visit(entity, kind, instance)` for each shape and each part of a model.
template <class Visit>
void each_shape(const World& world, const ShownMoment& moment, Visit visit) {
  std::size_t count = 0;
  world.each<const Shape>([&](Entity entity, const Shape& shape) {
    const std::optional<Look> look = look_of(world, entity, moment);
    if (!look || ++count > max_shapes) return;
    visit(
        entity, shape.kind,
        ShapeInstance{look->place.position, half_axes(frame_of(*look), shape.size), multiply(shape.colour, look->tint),
                      look->flash, shape.finish, shape.pattern, world.has<DropShadow>(entity)});
  });
  world.each<const Model>([&](Entity entity, const Model& model) {
    const auto* asset = moment.assets->find<ModelAsset>(model.asset);
    const std::optional<Look> look = look_of(world, entity, moment);
    if (asset == nullptr || !look) return;
    count += asset->parts.size();
    if (count > max_shapes) return;
    const glm::mat3 frame = frame_of(*look);
    const bool has_drop_shadow = world.has<DropShadow>(entity);
    for (const Part& part : asset->parts) {
      const Colour paint = part.painted ? model.colour : Colour{255, 255, 255, model.colour.a};
      visit(entity, part.kind,
            ShapeInstance{look->place.position + frame * part.position,
                          half_axes(frame * glm::mat3_cast(rotation_from_degrees(part.rotation)), part.size),
                          multiply(multiply(part.colour, paint), look->tint), look->flash, part.finish, Pattern::plain,
                          has_drop_shadow});
    }
  });
}

SpriteInstance plain_sprite(Vec3 position, const Sprite& sprite, const SheetImage& image) {
  const Vec2 size{sprite.mirrored ? -sprite.width : sprite.width, sprite.width * image.aspect()};
  return {position, 0, size, image.frame(sprite.frame), sprite.colour, no_flash, image.options.smooth};
}

std::optional<SpriteInstance> posed_sprite(const World& world, Entity entity, const Sprite& sprite,
                                           const Scene& scene) {
  const std::optional<Look> look = look_of(world, entity, scene.moment);
  if (!look) return {};
  const SheetImage& image = scene.sheet->find(sprite.image);
  SpriteInstance instance = plain_sprite(look->place.position, sprite, image);
  // Only a turn purely about z shows, so that a sprite on a body that rolls or turns to face its way stays upright.
  const Quat turn = look->place.rotation;
  if (std::abs(turn.x) + std::abs(turn.y) < 0.01F) instance.angle = 2 * std::atan2(turn.z, turn.w);
  instance.size *= Vec2(look->scale);
  instance.frame = image.frame(sprite.frame + look->frame);
  instance.colour = multiply(sprite.colour, look->tint);
  instance.flash = look->flash;
  return instance;
}

bool is_posed(const World& world, Entity entity) {
  return world.has<Rotation>(entity) || world.has<Scale>(entity) || world.has<Animation>(entity) ||
         world.has<Flash>(entity) || world.has<Attached>(entity) || world.has<Posture>(entity);
}

/// Crowds come in runs that differ only in place and colour, so the rest is worked out once for each run.
void list_plain_sprites(const Sheet& sheet, std::span<const Position> positions, std::span<const Sprite> sprites,
                        SpriteInstance* out) {
  for (std::size_t i = 0; i < sprites.size();) {
    const Sprite first = sprites[i];
    const SpriteInstance like = plain_sprite(Vec3{0}, first, sheet.find(first.image));
    do {
      out[i] = like;
      out[i].position = {positions[i].x, positions[i].y, positions[i].z};
      out[i].colour = sprites[i].colour;
      ++i;
    } while (i < sprites.size() && sprites[i].image == first.image && sprites[i].width == first.width &&
             sprites[i].frame == first.frame && sprites[i].mirrored == first.mirrored);
  }
}

void compose_sprites(const World& world, Scene& scene) {
  // Resizing touches nothing while the count stays the same, where clearing and appending would check each step.
  scene.sprites.resize(std::min(world.count<const Sprite>(), max_sprites));
  SpriteInstance* next = scene.sprites.data();
  SpriteInstance* const end = next + scene.sprites.size();
  const auto add_posed = [&](Entity entity, const Sprite& sprite) {
    if (const auto instance = posed_sprite(world, entity, sprite, scene); instance && next != end) *next++ = *instance;
  };

  world.query<const Position, const Sprite>().each_span(
      [&](std::span<const Entity> entities, std::span<const Position> positions, std::span<const Sprite> sprites) {
        // The entities of a span all have the same components.
        if (entities.empty() || is_posed(world, entities.front())) {
          for (std::size_t i = 0; i < entities.size(); ++i) add_posed(entities[i], sprites[i]);
          return;
        }
        const std::size_t count = std::min<std::size_t>(entities.size(), end - next);
        list_plain_sprites(*scene.sheet, positions, sprites.first(count), std::exchange(next, next + count));
      });
  world.each<const Sprite, Not<Position>>(add_posed);
  scene.sprites.resize(next - scene.sprites.data());
}

void compose_blobs(const World& world, Scene& scene) {
  world.each<const Glow>([&](Entity entity, const Glow& glow) {
    const std::optional<Look> look = look_of(world, entity, scene.moment);
    if (!look || scene.blobs.size() == max_blobs) return;
    scene.blobs.push_back(
        {look->place.position, glow.radius * look->scale.y, multiply(glow.colour, look->tint), Blob::Kind::halo});
  });
  world.each<const DropShadow>([&](Entity entity, const DropShadow& shadow) {
    const std::optional<Stance> place = place_of(world, entity);
    if (place && scene.drop_shadows.size() < max_blobs) scene.drop_shadows.push_back({place->position, shadow.radius});
  });
}

void add_rod(Scene& scene, Vec3 from, Vec3 to, float width, Colour colour, bool glowing) {
  std::vector<ShapeInstance>& rods = scene.shapes[static_cast<std::size_t>(ShapeKind::cylinder)];
  const float length = glm::distance(from, to);
  if (!(length > 1e-4F) || rods.size() >= max_shapes) return;
  const Vec3 along = (to - from) / length;
  const Vec3 aside = glm::normalize(glm::cross(along, std::abs(along.y) < 0.9F ? Vec3{0, 1, 0} : Vec3{1, 0, 0}));
  rods.push_back({(from + to) / 2.0F, half_axes({aside, along, glm::cross(aside, along)}, {width, length, width}),
                  colour, no_flash, glowing ? Finish::neon : Finish::flat});
}

void compose_rods(const World& world, Scene& scene) {
  world.each<const Beam>([&](Entity entity, const Beam& beam) {
    const std::optional<Look> look = look_of(world, entity, scene.moment);
    const std::optional<Stance> end = beam.target ? place_of(world, beam.target) : Stance{beam.to};
    if (look && end)
      add_rod(scene, look->place.position, end->position, beam.width * look->scale.x, multiply(beam.colour, look->tint),
              beam.glowing);
  });
  world.each<const Line>([&](const Line& line) {
    for (std::size_t index = 1; index < line.points.size(); ++index)
      add_rod(scene, line.points[index - 1], line.points[index], line.width, line.colour, line.glowing);
  });
}

constexpr float missed = std::numeric_limits<float>::infinity();

float distance_to_ball(Vec3 origin, Vec3 direction, float radius) {
  const float along = -glm::dot(origin, direction) / glm::dot(direction, direction);
  return along > 0 && glm::length(origin + direction * along) <= radius ? along : missed;
}

float distance_to_shape(ShapeKind kind, const ShapeInstance& shape, Vec3 origin, Vec3 direction) {
  const glm::mat3 to_local = glm::inverse(glm::mat3(shape.axes[0], shape.axes[1], shape.axes[2]));
  const Vec3 from = to_local * (origin - shape.position);
  const Vec3 way = to_local * direction;
  if (kind == ShapeKind::sphere && distance_to_ball(from, way, 1) == missed) return missed;
  float enters = -missed;
  float leaves = missed;
  for (int axis = 0; axis < 3; ++axis) {
    const float speed = std::abs(way[axis]) > 1e-12F ? way[axis] : 1e-12F;
    enters = std::max(enters, -from[axis] / speed - 1 / std::abs(speed));
    leaves = std::min(leaves, -from[axis] / speed + 1 / std::abs(speed));
  }
  return enters > 0 && enters <= leaves && leaves != missed ? enters : missed;
}

}  // namespace

void compose_world(const World& world, const World* effects, Scene& scene) {
  const auto* sky = world.get<Sky>(world.query<const Sky>().first());
  scene.sky = sky ? *sky : Sky{};
  for (std::vector<ShapeInstance>& list : scene.shapes) list.clear();
  each_shape(world, scene.moment, [&](Entity entity, ShapeKind kind, const ShapeInstance& shape) {
    ShapeInstance& listed = scene.shapes[static_cast<std::size_t>(kind) % shape_kinds].emplace_back(shape);
    listed.hidden_in = view_inside(world, entity, scene.views);
  });
  compose_rods(world, scene);
  compose_sprites(world, scene);
  scene.art.compose(world, effects, scene.moment, scene.views);
  scene.blobs.clear();
  scene.drop_shadows.clear();
  compose_blobs(world, scene);
  if (effects == nullptr) return;
  each_shape(*effects, scene.moment, [&](Entity, ShapeKind kind, const ShapeInstance& shape) {
    scene.shapes[static_cast<std::size_t>(kind) % shape_kinds].push_back(shape);
  });
  compose_rods(*effects, scene);
  compose_blobs(*effects, scene);
}

void compose_ghosts(const World& world, const World& ghosts, const ShownMoment& moment, Scene& scene) {
  const auto strays = [&](Entity entity) {
    const std::optional<Stance> own = place_of(ghosts, entity);
    const std::optional<Stance> other = place_of(world, entity);
    return own && (!other || glm::distance(own->position, other->position) > 0.05F ||
                   std::abs(glm::dot(own->rotation, other->rotation)) < 0.99F);
  };
  const auto haunt = [](auto& instance) {
    instance.colour.a = static_cast<std::uint8_t>(instance.colour.a * 3 / 5);
    instance.flash = rgb(0xB8F0FF, 150);
  };
  each_shape(ghosts, moment, [&](Entity entity, ShapeKind kind, const ShapeInstance& shape) {
    if (strays(entity)) haunt(scene.shapes[static_cast<std::size_t>(kind) % shape_kinds].emplace_back(shape));
  });
  ghosts.each<const Sprite>([&](Entity entity, const Sprite& sprite) {
    if (scene.sprites.size() >= max_sprites || !strays(entity)) return;
    if (const auto instance = posed_sprite(ghosts, entity, sprite, scene)) haunt(scene.sprites.emplace_back(*instance));
  });
  for (ShownPiece& piece : scene.art.add(ghosts, moment, strays)) haunt(piece.instance);
}

Entity pick_along(const World& world, const Scene& scene, Vec3 origin, Vec3 direction, float slack, Entity ignored) {
  Entity nearest;
  float least = missed;
  const auto consider = [&](Entity entity, float distance) {
    if (distance >= least) return;
    least = distance;
    nearest = entity;
  };
  each_shape(world, scene.moment, [&](Entity entity, ShapeKind kind, const ShapeInstance& shape) {
    if (entity != ignored) consider(entity, distance_to_shape(kind, shape, origin, direction));
  });
  constexpr float reach = 2000;
  for (const ModelSolid& solid : model_solids(world, scene.moment, false)) {
    if (solid.entity != ignored) consider(solid.entity, solid.distance_along(origin, direction * reach) * reach);
  }
  world.each<const Sprite>([&](Entity entity, const Sprite& sprite) {
    const auto instance = posed_sprite(world, entity, sprite, scene);
    if (!instance) return;
    const float radius = std::max(std::abs(instance->size.x), std::abs(instance->size.y)) / 2;
    consider(entity, distance_to_ball(origin - instance->position, direction, radius + slack) - radius);
  });
  return nearest;
}

Walls::Walls(const World& world, const ShownMoment& moment) : models_(model_solids(world, moment, true)) {
  const auto carried = [&](Entity entity) {
    const auto* attached = world.get<Attached>(entity);
    return world.has<Player>(attached != nullptr ? attached->parent : entity) || world.has<Projectile>(entity);
  };
  std::erase_if(models_, [&](const ModelSolid& solid) {
    return carried(solid.entity) || world.get<Model>(solid.entity)->colour.a < 255;
  });
  each_shape(world, moment, [&](Entity entity, ShapeKind kind, const ShapeInstance& shape) {
    // The box of these two is mostly air.
    const bool hollow = kind == ShapeKind::terrain || kind == ShapeKind::torus;
    if (shape.colour.a == 255 && !carried(entity) && !hollow) walls_.emplace_back(kind, shape);
  });
}

float Walls::free_share(Vec3 from, Vec3 to, float radius) const {
  const Vec3 way = to - from;
  float share = 1;
  if (way == Vec3{0}) return share;
  for (auto [kind, wall] : walls_) {
    const float reach =
        glm::length(glm::abs(wall.axes[0]) + glm::abs(wall.axes[1]) + glm::abs(wall.axes[2])) + 2 * radius;
    const float nearest = std::clamp(glm::dot(wall.position - from, way) / glm::dot(way, way), 0.0F, 1.0F);
    if (glm::distance(from + way * nearest, wall.position) > reach) continue;
    // From nearer than the radius, only the wall itself is met.
    share = std::min(share, distance_to_shape(kind, wall, from, way) - radius / glm::length(way));
    for (Vec3& axis : wall.axes) axis += glm::normalize(axis) * radius;
    share = std::min(share, distance_to_shape(kind, wall, from, way));
  }
  const float margin = radius / glm::length(way);
  for (const ModelSolid& solid : models_)
    share = std::min(share, solid.distance_along(from, way * (1 + margin)) * (1 + margin) - margin);
  return std::max(share, 0.0F);
}

}  // namespace tickhall::detail
