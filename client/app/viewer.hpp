// A small world around one model, map or sound, with a camera that the mouse or a pad moves.
#pragma once

#include <tickhall/ecs.hpp>

#include "app/exhibit.hpp"
#include "app/shown_match.hpp"
#include "ui/ui_input.hpp"

namespace tickhall::detail {

class Viewer {
 public:
  /// It takes the clip to start with, and how far into it, from `flags`.
  Viewer(Exhibit exhibit, const ClientFlags& flags);

  void update(const UiInput& input, double seconds);
  ShownMatch shown() const;

 private:
  void stage_model();
  void stage_map();
  void stage_sound();
  void choose_clip(const UiInput& input);
  void move_camera(const UiInput& input);

  Exhibit exhibit_;
  const art::Model* model_ = nullptr;
  World world_;
  World effects_;
  Entity subject_;
  Entity camera_;
  Entity clip_list_;
  /// From 1; 0 is the pose at rest.
  int clip_ = 0;
  /// Degrees of yaw and pitch for a model, and metres for a map.
  Vec2 camera_place_{0};
  float zoom_ = 1;
  double seconds_ = 0;
  float frame_seconds_ = 0;
  bool paused_ = false;
};

}  // namespace tickhall::detail
