// One player's aim. The client owns it, and takes the server's only when the game has set that.
#pragma once

#include <optional>

#include <tickhall/aim.hpp>

#include "input/controls.hpp"
#include "input/input_frame.hpp"
#include "ui/settings.hpp"

namespace tickhall::detail {

/// Degrees to the left and up.
Vec2 turn_by_mouse(const MouseReading& mouse, const ClientSettings& settings);
Vec2 turn_by_stick(Stick stick, float seconds, const ClientSettings& settings);

class LookControl {
 public:
  /// `told` is the avatar's newest Aim, if it has one.
  void update(Entity avatar, const std::optional<Aim>& told, Vec2 turn);

  /// With the client's own angles.
  const std::optional<Aim>& aim() const { return aim_; }

 private:
  Entity avatar_;
  std::optional<Aim> aim_;
};

}  // namespace tickhall::detail
