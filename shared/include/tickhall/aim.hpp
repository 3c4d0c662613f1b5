// First-person and over-the-shoulder cameras, pointers, and what is drawn for them. See docs/input.md.
#pragma once

#include <optional>

#include <tickhall/detail/aim.hpp>
#include <tickhall/pad.hpp>

namespace tickhall {

struct Rotation;

/// Where the player looks, with a length of 1.
Vec3 direction(const Aim& aim);

/// The turn about y alone. `heading(aim) * Vec3(stick.x, 0, -stick.y)` walks relative to the aim.
Quat heading(const Aim& aim);

/// Turns the player's view, as on a respawn. What their client sent before it knew is ignored.
void set_aim(Aim& aim, float yaw, float pitch = 0);

/// Where the pointer's ray meets the plane through `point`, by default the ground.
std::optional<Vec3> on_plane(const Pointer& pointer, Vec3 point = {0, 0, 0}, Vec3 normal = {0, 1, 0});

namespace detail {
/// Moves `aim` as near to these degrees as its limits allow.
void turn_within_limits(Aim& aim, float yaw, float pitch);
/// What a tick in which the pad says `pad` makes of each.
Aim aim_after(Aim aim, const PadState& pad);
Pointer pointer_from(const PadState& pad);
/// How an entity with these is turned. Either may be null.
Quat turn_of(const Rotation* rotation, const Aim* aim);
PadState::Angles angles_from(float yaw, float pitch, std::uint8_t count);
constexpr float degrees_of(std::int16_t angle) { return static_cast<float>(angle) * (360.0F / 65536); }
}  // namespace detail

}  // namespace tickhall
