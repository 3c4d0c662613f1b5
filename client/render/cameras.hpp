// Chooses each local player's camera, splits the window between them, and eases them after their targets.
#pragma once

#include <array>

#include <tickhall/pad.hpp>

#include "render/scene.hpp"
#include "render/stage.hpp"

namespace tickhall::detail {

/// Part `index` of a window that `count` players share: halves for two, quarters for more.
Rect split_area(PixelSize window, std::size_t index, std::size_t count);

class Cameras {
 public:
  /// Sets the scene's views and seats.
  void advance(const World& world, const Showing& showing, Scene& scene);

  void shake(const Shake& shake);
  void cut() { rigs_ = {}; }

 private:
  /// What one view remembers from frame to frame.
  struct Rig {
    Entity camera;
    Entity target;
    std::uint8_t teleports = 0;
    Vec3 target_position{0, 0, 0};
    /// From the target to the point that the camera hangs from.
    Vec3 lag{0, 0, 0};
    Vec3 heading{0, 0, -1};
    Shake shake;
    float shake_left = 0;
    /// Of an AimCamera: yaw and pitch as shown, and the share of its distance that walls have left it.
    Vec2 angles{0, 0};
    float boom = 1;

    void follow(const World& world, Entity camera_entity, const Camera& settings, float seconds);
    Vec3 wobble(float seconds);
    Eye look(const World& world, Entity camera_entity, float seconds);
    Eye look_along_aim(const World& world, Entity avatar, const Scene& scene, float seconds);
  };

  std::array<Rig, max_seats_per_connection> rigs_;
  std::vector<SeatArea> seats_;
};

}  // namespace tickhall::detail
