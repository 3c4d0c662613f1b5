#include "ui/viewpoint.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include <tickhall/aim.hpp>
#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

/// One frame's steering of the free camera.
struct Flying {
  Vec3 push{0, 0, 0};  ///< Right, up and forward, in seconds at full speed.
  Vec2 turn{0, 0};     ///< Right and down, in radians.
  Vec2 drag{0, 0};     ///< Of the mouse, in points.
  float wheel = 0;

  bool any() const { return push != Vec3(0) || turn != Vec2(0) || drag != Vec2(0) || wheel != 0; }
};

Flying read_flying(const UiInput& input) {
  constexpr float dead_zone = 0.25F;
  constexpr float radians_a_second = 2;
  const ControlLevels pads = input.raw.any_pad();
  const Stick move = left_stick(pads, dead_zone);
  const Stick look = right_stick(pads, dead_zone);
  const auto keys = [&](Key less, Key more) {
    return static_cast<float>(int{input.raw.keys_down[more]} - int{input.raw.keys_down[less]});
  };
  const float lift = pads[Control::right_trigger] - pads[Control::left_trigger];
  const bool hurry = input.raw.keys_down[SDL_SCANCODE_LSHIFT] || pads[Control::left_stick] > 0;
  const MouseReading& mouse = input.raw.mouse;
  const Vec3 push{move.x + keys(SDL_SCANCODE_A, SDL_SCANCODE_D),
                  (std::abs(lift) > 0.1F ? lift : 0) + keys(SDL_SCANCODE_Q, SDL_SCANCODE_E),
                  -move.y + keys(SDL_SCANCODE_S, SDL_SCANCODE_W)};
  const Vec2 turn{look.x + keys(SDL_SCANCODE_J, SDL_SCANCODE_L), look.y + keys(SDL_SCANCODE_I, SDL_SCANCODE_K)};
  return {.push = push * input.seconds * (hurry ? 4.0F : 1.0F),
          .turn = turn * input.seconds * radians_a_second,
          .drag = mouse.right_down ? Vec2{mouse.moved_x, mouse.moved_y} : Vec2(0),
          .wheel = mouse.wheel};
}

/// A flat view has no depth to fly into, so it pans and zooms.
void fly_flat(Eye& eye, const Flying& flying, Vec2 screen) {
  const Vec3 ahead = eye.focus - eye.position;
  const Vec3 side = glm::cross(ahead, Vec3(0, 1, 0));
  const Vec3 right = glm::length(side) > 1e-4F ? glm::normalize(side) : Vec3(1, 0, 0);
  const Vec3 up = glm::length(ahead) > 1e-4F ? glm::normalize(glm::cross(right, ahead)) : Vec3(0, 1, 0);
  const float metres_a_point = std::max(eye.extent.x / screen.x, eye.extent.y / screen.y);
  const Vec2 points = Vec2(flying.push.x, flying.push.z) * screen.y + Vec2(-flying.drag.x, flying.drag.y);
  const Vec3 shift = (right * points.x + up * points.y) * metres_a_point;
  eye.position += shift;
  eye.focus += shift;
  const Vec2 zoomed = eye.extent * std::exp(flying.push.y * 1.5F - flying.wheel * 0.15F);
  if (zoomed.y > 0.5F && zoomed.y < 10'000) eye.extent = zoomed;
}

void fly_deep(Eye& eye, const Flying& flying) {
  constexpr float metres_a_second = 15;
  constexpr float radians_a_point = 0.004F;
  constexpr float steepest = 1.55F;
  const Vec3 ahead = eye.focus - eye.position;
  const Vec2 turn = flying.turn + flying.drag * radians_a_point;
  const float yaw = std::atan2(ahead.x, -ahead.z) + turn.x;
  const float pitch = std::clamp(std::atan2(ahead.y, std::hypot(ahead.x, ahead.z)) - turn.y, -steepest, steepest);
  const Vec3 forward{std::sin(yaw) * std::cos(pitch), std::sin(pitch), -std::cos(yaw) * std::cos(pitch)};
  const Vec3 right{std::cos(yaw), 0, std::sin(yaw)};
  eye.position += (right * flying.push.x + Vec3(0, flying.push.y, 0) + forward * flying.push.z) * metres_a_second +
                  forward * flying.wheel * 2.0F;
  eye.focus = eye.position + forward * std::max(glm::length(ahead), 1.0F);
}

}  // namespace

void Viewpoint::update(const UiInput& input, const World& world, const Eye& shown) {
  if (input.raw.pressed(Control::x) || input.key(SDL_SCANCODE_TAB)) follow_next(world, shown);
  if (input.raw.pressed(Control::y) || input.key(SDL_SCANCODE_F)) toggle_flight(shown);
  const Flying flying = read_flying(input);
  if (!flying.any()) return;
  if (!flight_) flight_ = shown;
  if (flight_->projection == Projection::orthographic) {
    fly_flat(*flight_, flying, input.screen);
  } else {
    fly_deep(*flight_, flying);
  }
}

void Viewpoint::follow_next(const World& world, const Eye& shown) {
  Entity next;
  world.each<const Player>([&](Entity entity, const Player&) {
    if (entity > followed_ && (!next || entity < next)) next = entity;
  });
  follow(next, shown);
}

bool Viewpoint::follow_named(const World& world, std::string_view name, const Eye& shown) {
  Entity named;
  world.each<const Player>([&](Entity entity, const Player& player) {
    if (player.name.view() == name || (!named && equal_ignoring_case(player.name.view(), name))) named = entity;
  });
  if (named) follow(named, shown);
  return static_cast<bool>(named);
}

void Viewpoint::follow(Entity avatar, const Eye& shown) {
  followed_ = avatar;
  rig_ = shown;
  flight_.reset();
}

void Viewpoint::toggle_flight(const Eye& shown) { flight_ = flight_ ? std::nullopt : std::optional(shown); }

Entity Viewpoint::followed(const World& world) const {
  return !flight_ && world.has<Player>(followed_) ? followed_ : Entity{};
}

std::optional<Eye> Viewpoint::eye(const World& world) const {
  if (flight_) return flight_;
  const Position* position = world.get<Position>(followed(world));
  if (position == nullptr || world.has<Camera>(followed_) || world.has<AimCamera>(followed_)) return std::nullopt;
  Eye eye = rig_;
  eye.focus = position->vec();
  eye.position += eye.focus - rig_.focus;
  return eye;
}

}  // namespace tickhall::detail
