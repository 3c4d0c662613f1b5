#include "render/cameras.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <tickhall/aim.hpp>

namespace tickhall::detail {
namespace {

/// A camera cuts, rather than glides, to a target that is suddenly this far away.
constexpr float cut_metres = 40;

bool has_aim_camera(const World& world, Entity entity) {
  return world.has<AimCamera>(entity) && world.has<Aim>(entity);
}

Entity leading_players_camera(const World& world, Entity current) {
  Entity leader;
  std::int64_t best = 0;
  world.each<const Player>([&](Entity entity, const Player& player) {
    if (!world.has<Camera>(entity) && !has_aim_camera(world, entity)) return;
    // A tie keeps the current one.
    const std::int64_t rank = std::int64_t{player.score} * 2 + (entity == current ? 1 : 0);
    if (leader && rank <= best) return;
    leader = entity;
    best = rank;
  });
  return leader;
}

Entity camera_for(const World& world, Entity avatar, Entity current) {
  if (world.has<Camera>(avatar) || has_aim_camera(world, avatar)) return avatar;
  const Entity shared = world.query<const Camera, Not<Player>>().first();
  return shared ? shared : leading_players_camera(world, current);
}

/// Exact for a target that moves steadily through the frame, so that uneven frames do not make it judder.
float eased_lag(float lag, float moved, float easing, float seconds) {
  if (!(easing > 0)) return 0;
  if (seconds < 1e-5F) return lag;
  const float settled = -moved / seconds * easing;
  return settled + (lag - settled) * std::exp(-seconds / easing);
}

}  // namespace

Rect split_area(PixelSize window, std::size_t index, std::size_t count) {
  const bool wide = window.width >= window.height;
  const int columns = count > 2 || (count == 2 && wide) ? 2 : 1;
  const int rows = count > 2 || (count == 2 && !wide) ? 2 : 1;
  const glm::ivec2 size{window.width, window.height};
  const glm::ivec2 cell{static_cast<int>(index) % columns, static_cast<int>(index) / columns};
  const Vec2 from = size * cell / glm::ivec2{columns, rows};
  const Vec2 to = size * (cell + 1) / glm::ivec2{columns, rows};
  return {from.x, from.y, to.x - from.x, to.y - from.y};
}

void Cameras::Rig::follow(const World& world, Entity camera_entity, const Camera& settings, float seconds) {
  const Entity wanted = settings.target ? settings.target : camera_entity;
  const std::optional<Stance> found = place_of(world, wanted);
  bool jumps = std::exchange(camera, camera_entity) != camera_entity;
  // When its target is gone, a camera stays where that was last.
  if (!found && settings.target && !jumps) return;
  const Stance place = found.value_or(Stance{});

  const auto* teleport = world.get<Teleport>(wanted);
  const std::uint8_t count = teleport ? teleport->count : 0;
  Vec3 moved = place.position - target_position;
  jumps = jumps || glm::length(moved) > cut_metres || (wanted == target && count != teleports);
  if (wanted != target) lag -= std::exchange(moved, Vec3{0});
  for (int axis = 0; axis < 3; ++axis) {
    lag[axis] = jumps ? 0 : eased_lag(lag[axis], moved[axis], settings.easing[axis], seconds);
  }

  const Vec3 facing = place.rotation * Vec3{0, 0, -1} * Vec3{1, 0, 1};
  const float turn = jumps || !(settings.easing.x > 0) ? 1 : 1 - std::exp(-seconds / settings.easing.x);
  if (const Vec3 turned = glm::mix(heading, facing, turn); glm::length(turned) > 0.01F)
    heading = glm::normalize(turned);
  target = wanted;
  teleports = count;
  target_position = place.position;
}

Vec3 Cameras::Rig::wobble(float seconds) {
  shake_left = std::max(0.0F, shake_left - seconds);
  if (!(shake_left > 0)) return Vec3{0};
  return glm::sin(shake_left * Vec3{71, 89, 59} + Vec3{0, 2, 4}) * shake.metres * shake_left / shake.seconds;
}

Eye Cameras::Rig::look_along_aim(const World& world, Entity avatar, const Scene& scene, float seconds) {
  const AimCamera& settings = *world.get<AimCamera>(avatar);
  Aim aim = *world.get<Aim>(avatar);
  const bool jumps = camera != avatar;
  follow(world, avatar, {}, seconds);
  const LocalControls::Seated* local = scene.controls.of(avatar);
  if (local != nullptr && local->aim) {
    angles = *local->aim;
  } else {
    // Another player's aim comes in steps. Paused, it is shown as it is.
    constexpr float smoothing = 0.03F;
    const Vec2 gap{std::remainder(aim.yaw - angles.x, 360.0F), aim.pitch - angles.y};
    angles += gap * (jumps || seconds == 0 ? 1 : 1 - std::exp(-seconds / smoothing));
  }
  aim.yaw = angles.x;
  aim.pitch = angles.y;
  const Vec3 ahead = direction(aim);
  Vec3 position = target_position + eye_offset(world, avatar) + wobble(seconds);
  if (settings.distance > 0) {
    // It is a little more than the near plane reaches. A camera ducks in at once, and glides back out.
    constexpr float clearance = 0.35F;
    constexpr float seconds_to_return = 0.15F;
    const Vec3 arm = tickhall::heading(aim) * Vec3{settings.shoulder, 0, 0} - ahead * settings.distance;
    const float free = Walls(world, scene.moment).free_share(position, position + arm, clearance);
    boom = jumps || free < boom ? free : free + (boom - free) * std::exp(-seconds / seconds_to_return);
    position += arm * boom;
  }
  // The focus is where shadows are sharpest and sounds loudest.
  constexpr float focus_metres = 8;
  return {position, position + ahead * focus_metres, Projection::perspective, settings.field_of_view};
}

Eye Cameras::Rig::look(const World& world, Entity camera_entity, float seconds) {
  const auto* found = world.get<Camera>(camera_entity);
  const Camera settings = found ? *found : Camera{.projection = Projection::orthographic};
  follow(world, camera_entity, settings, seconds);

  const Vec3 anchor = target_position + lag + wobble(seconds);
  const Vec3 ahead = settings.turns ? heading : Vec3{0, 0, -1};
  const glm::mat3 frame{Vec3{-ahead.z, 0, ahead.x}, Vec3{0, 1, 0}, -ahead};
  return {anchor + frame * settings.offset, anchor + frame * settings.look_at, settings.projection,
          settings.field_of_view, settings.extent};
}

void Cameras::advance(const World& world, const Showing& showing, Scene& scene) {
  const auto avatars = showing.avatars.first(std::min(showing.avatars.size(), rigs_.size()));
  std::array<Entity, max_seats_per_connection> chosen{camera_for(world, {}, rigs_[0].camera)};
  bool shared = true;
  for (std::size_t seat = 0; seat < avatars.size(); ++seat) {
    chosen[seat] = camera_for(world, avatars[seat], rigs_[0].camera);
    shared = shared && chosen[seat] == chosen[0];
  }

  const std::size_t count = shared || showing.eye ? 1 : avatars.size();
  scene.views.clear();
  for (std::size_t i = 0; i < count; ++i) {
    const bool aims = has_aim_camera(world, chosen[i]);
    const Eye eye = aims ? rigs_[i].look_along_aim(world, chosen[i], scene, showing.seconds)
                         : rigs_[i].look(world, chosen[i], showing.seconds);
    const bool own = (aims || (i < avatars.size() && chosen[i] == avatars[i])) && !showing.eye;
    constexpr float inside_metres = 0.6F;
    const bool inside = aims && own && world.get<AimCamera>(chosen[i])->distance * rigs_[i].boom < inside_metres;
    scene.views.push_back(
        {split_area(showing.window, i, count), showing.eye.value_or(eye), own ? chosen[i] : Entity{}, inside});
  }
  std::fill(rigs_.begin() + count, rigs_.end(), Rig{});

  seats_.clear();
  for (std::size_t seat = 0; seat < avatars.size(); ++seat) {
    seats_.push_back({avatars[seat], split_area(showing.window, seat, avatars.size()), count == 1 ? 0 : seat});
  }
  scene.seats = seats_;
}

void Cameras::shake(const Shake& shake) {
  const auto start = [&](Rig& rig) {
    constexpr float longest = 10;
    rig.shake = shake;
    rig.shake.seconds = rig.shake_left = std::min(shake.seconds, longest);
  };
  if (!shake.avatar) std::ranges::for_each(rigs_, start);
  for (const SeatArea& seat : seats_) {
    if (seat.avatar == shake.avatar) start(rigs_[seat.view]);
  }
}

}  // namespace tickhall::detail
