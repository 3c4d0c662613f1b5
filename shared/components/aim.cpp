#include <algorithm>
#include <cmath>

#include <tickhall/aim.hpp>
#include <tickhall/components.hpp>

namespace tickhall {
namespace {

float finite_or_zero(float number) { return std::isfinite(number) ? number : 0; }
float within_half_turn(float degrees) { return std::remainder(finite_or_zero(degrees), 360.0F); }

/// Unlike std::clamp, it takes limits in the wrong order.
float held_between(float number, float low, float high) { return std::max(low, std::min(number, high)); }

}  // namespace

Quat heading(const Aim& aim) { return glm::angleAxis(glm::radians(aim.yaw), Vec3{0, 1, 0}); }

Vec3 direction(const Aim& aim) {
  const float pitch = glm::radians(aim.pitch);
  return heading(aim) * Vec3{0, std::sin(pitch), -std::cos(pitch)};
}

void set_aim(Aim& aim, float yaw, float pitch) {
  detail::turn_within_limits(aim, yaw, pitch);
  ++aim.count;
}

std::optional<Vec3> on_plane(const Pointer& pointer, Vec3 point, Vec3 normal) {
  const float closing = glm::dot(pointer.direction, normal);
  if (!pointer.active || std::abs(closing) < 1e-6F) return std::nullopt;
  const float metres = glm::dot(point - pointer.origin, normal) / closing;
  return metres >= 0 ? std::optional(pointer.origin + pointer.direction * metres) : std::nullopt;
}

void detail::turn_within_limits(Aim& aim, float yaw, float pitch) {
  // Straight up, a camera has no way to tell its left from its right.
  constexpr float steepest = 89.9F;
  aim.pitch = held_between(finite_or_zero(held_between(finite_or_zero(pitch), aim.lowest_pitch, aim.highest_pitch)),
                           -steepest, steepest);
  const float aside = within_half_turn(yaw - aim.yaw_centre);
  const float allowed = held_between(aside, -aim.yaw_reach, aim.yaw_reach);
  aim.yaw = within_half_turn(allowed == aside ? yaw : aim.yaw_centre + allowed);
}

Aim detail::aim_after(Aim aim, const PadState& pad) {
  const bool current = pad.aim && pad.aim->count == aim.count;
  turn_within_limits(aim, current ? degrees_of(pad.aim->yaw) : aim.yaw,
                     current ? degrees_of(pad.aim->pitch) : aim.pitch);
  return aim;
}

Pointer detail::pointer_from(const PadState& pad) {
  if (!pad.pointer) return {};
  const auto vector = [](const std::array<float, 3>& parts) { return Vec3{parts[0], parts[1], parts[2]}; };
  return {true, vector(pad.pointer->origin), glm::normalize(vector(pad.pointer->direction)), {pad.pointer->target}};
}

Quat detail::turn_of(const Rotation* rotation, const Aim* aim) {
  if (rotation != nullptr) return rotation->value;
  return aim != nullptr && aim->turns_body ? heading(*aim) : Rotation{}.value;
}

PadState::Angles detail::angles_from(float yaw, float pitch, std::uint8_t count) {
  const auto units = [](float degrees) {
    return static_cast<std::int16_t>(std::lround(within_half_turn(degrees) / degrees_of(1)));
  };
  return {units(yaw), units(pitch), count};
}

}  // namespace tickhall
