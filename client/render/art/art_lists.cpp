#include "render/art/art_lists.hpp"

#include <limits>

#include "collision/forms.hpp"
#include "render/art/figures.hpp"
#include "render/colours.hpp"

namespace tickhall::detail {
namespace {

Rows rows_of(const glm::mat4& matrix) {
  const glm::mat4 turned = glm::transpose(matrix);
  return {turned[0], turned[1], turned[2]};
}

float longest_axis(const glm::mat4& matrix) {
  const auto squared = [&](int axis) { return glm::dot(Vec3(matrix[axis]), Vec3(matrix[axis])); };
  return std::sqrt(std::max({squared(0), squared(1), squared(2)}));
}

class ModelLister {
 public:
  ModelLister(ArtLists& lists, const ShownMoment& moment) : lists_(lists), moment_(moment) {}

  void add(const World& world, Entity entity, const Model& component, std::uint8_t hidden_in) {
    const auto* model = moment_.assets->find_loaded<art::Model>(component.asset);
    if (model == nullptr || lists_.pieces.size() + model->pieces.size() > max_model_pieces ||
        lists_.joints.size() + model->joints.size() > max_skin_joints)
      return;
    const std::optional<Look> look = look_of(world, entity, moment_);
    if (!look) return;
    const std::span<const glm::mat4> places = places_of(world, entity, *model, moment_);
    const std::size_t first_joint = lists_.joints.size();
    for (const art::Joint& joint : model->joints)
      lists_.joints.push_back(rows_of(places[joint.node] * joint.inverse_bind));

    const glm::mat4 whole = look->matrix();
    const Colour painted = multiply(component.colour, look->tint);
    const Colour plain = multiply({255, 255, 255, component.colour.a}, look->tint);
    const float has_drop_shadow = world.has<DropShadow>(entity) ? 1 : 0;
    if (plain.a == 0) return;
    for (const art::Piece& piece : model->pieces) {
      const bool skinned = piece.skin != art::none;
      const art::Model::SurfacePlace& surface = model->surface_places[piece.surface];
      // A skin is culled by a ball around one of its vertices, large enough for any bend.
      const art::Vertex& anchor = model->vertices[surface.first_vertex];
      const std::size_t own_joints = skinned ? model->first_joints[piece.skin] : 0;
      const art::Joint* joint = skinned ? &model->joints[own_joints + anchor.joints[0]] : nullptr;
      const glm::mat4 posed = whole * (skinned ? places[joint->node] * joint->inverse_bind : places[piece.node]);
      const float radius = surface.bounds.radius() * longest_axis(posed) * (skinned ? 2.5F : 1);
      const Vec3 centre = posed * glm::vec4(skinned ? anchor.position : surface.bounds.centre(), 1);
      if (!art::all_moderate(centre, radius)) continue;
      const ShownPiece::Batch batch{model, piece.surface, skinned, glm::determinant(glm::mat3(posed)) < 0};
      lists_.pieces.push_back({batch,
                               {rows_of(skinned ? whole : posed), batch.material().painted != 0 ? painted : plain,
                                look->flash, static_cast<float>(first_joint + own_joints), has_drop_shadow},
                               centre,
                               radius,
                               hidden_in});
    }
  }

 private:
  ArtLists& lists_;
  const ShownMoment& moment_;
};

void list_lamps(const World& world, const ShownMoment& moment, std::vector<Lamp>& lamps) {
  world.each<const Light>([&](Entity entity, const Light& light) {
    const std::optional<Look> look = look_of(world, entity, moment);
    if (!look || lamps.size() == max_lamps || !(light.range > 0) ||
        !art::all_moderate(look->place.position, light.range, light.strength))
      return;
    const glm::vec4 colour = to_floats(multiply(light.colour, look->tint));
    lamps.push_back(
        {look->place.position, light.range, Vec3(colour * colour) * colour.a * std::max(light.strength, 0.0F)});
  });
}

void list_layers(const World& world, const ShownMoment& moment, std::vector<ShownLayer>& layers) {
  world.each<const Tiles>([&](Entity entity, const Tiles& shown) {
    const auto* tiles = moment.assets->find_loaded<art::TileLayer>(shown.asset);
    const std::optional<Look> look = tiles != nullptr ? look_of(world, entity, moment) : std::nullopt;
    if (!look || layers.size() == max_tile_layers || !art::moderate(look->matrix())) return;
    const Quat plane = shown.flat ? glm::normalize(Quat(1, -1, 0, 0)) : Quat(1, 0, 0, 0);
    layers.push_back({tiles, look->matrix() * glm::mat4_cast(plane),
                      multiply(multiply(shown.colour, tiles->layer.tint), look->tint), shown.in_front,
                      glm::dot(look->place.position, look->place.rotation * plane * Vec3(0, 0, 1))});
  });
  std::ranges::stable_sort(layers, {}, &ShownLayer::height);
}

}  // namespace

std::uint8_t view_inside(const World& world, Entity entity, std::span<const View> views) {
  for (std::size_t view = 0; view < views.size(); ++view) {
    if (!views[view].first_person) continue;
    const auto* attached = world.has<OnJoint>(entity) ? world.get<Attached>(entity) : nullptr;
    if (views[view].avatar == (attached != nullptr ? attached->parent : entity))
      return static_cast<std::uint8_t>(view + 1);
  }
  return 0;
}

void ArtLists::compose(const World& world, const World* effects, const ShownMoment& moment,
                       std::span<const View> views) {
  pieces.clear();
  by_batch.clear();
  joints.clear();
  lamps.clear();
  layers.clear();
  list_lamps(world, moment, lamps);
  if (moment.assets->loaded.empty()) return;
  list_layers(world, moment, layers);
  ModelLister lister(*this, moment);
  world.each<const Model>(
      [&](Entity entity, const Model& model) { lister.add(world, entity, model, view_inside(world, entity, views)); });
  if (effects != nullptr)
    effects->each<const Model>([&](Entity entity, const Model& model) { lister.add(*effects, entity, model, 0); });
  sort_by_batch();
}

std::span<ShownPiece> ArtLists::add(const World& world, const ShownMoment& moment,
                                    const std::function<bool(Entity)>& wanted) {
  const std::size_t first = pieces.size();
  ModelLister lister(*this, moment);
  world.each<const Model>([&](Entity entity, const Model& model) {
    if (wanted(entity)) lister.add(world, entity, model, 0);
  });
  sort_by_batch();
  return std::span(pieces).subspan(first);
}

void ArtLists::sort_by_batch() {
  by_batch.clear();
  for (const ShownPiece& piece : pieces) by_batch.push_back(&piece);
  std::ranges::sort(
      by_batch, [](const ShownPiece* a, const ShownPiece* b) { return std::tie(a->batch, a) < std::tie(b->batch, b); });
}

float ModelSolid::distance_along(Vec3 from, Vec3 way) const {
  const motion::Vector start(to_local * glm::vec4(from, 1));
  const motion::Vector along(to_local * glm::vec4(way, 0));
  double least = std::numeric_limits<double>::infinity();
  mesh->tree.each_along(motion::Sweep({start, start}, along), [&](std::uint32_t index) {
    const motion::Axes corners = mesh->triangle_at(index).axes;
    // The two shares across the triangle, and that of the way.
    const motion::Vector met =
        glm::inverse(motion::Axes(corners[1] - corners[0], corners[2] - corners[0], -along)) * (start - corners[0]);
    if (met.x >= 0 && met.y >= 0 && met.x + met.y <= 1 && met.z > 0 && met.z <= 1) least = std::min(least, met.z);
  });
  return static_cast<float>(least);
}

std::vector<ModelSolid> model_solids(const World& world, const ShownMoment& moment, bool only_still) {
  std::vector<ModelSolid> solids;
  world.each<const Model>([&](Entity entity, const Model& model) {
    const Art* art = moment.assets->find_art(model.asset);
    if (art == nullptr || (only_still && is_animated(world, entity))) return;
    const std::optional<Look> look = look_of(world, entity, moment);
    if (const motion::TriangleMesh* mesh = look ? motion::triangles_of(*art).get() : nullptr)
      solids.push_back({entity, mesh, glm::inverse(look->matrix())});
  });
  return solids;
}

}  // namespace tickhall::detail
