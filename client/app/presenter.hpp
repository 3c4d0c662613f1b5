// Hands one match to the stage and the speakers, frame by frame.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "app/shown_match.hpp"
#include "render/stage.hpp"

namespace tickhall::detail {

class Audio;
class Notices;

class Presenter {
 public:
  /// `audio` may be null.
  Presenter(Audio* audio, Notices& notices) : audio_(audio), notices_(notices) {}
  ~Presenter();
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;

  /// `avatars` are those to look and listen from. Returns the frame's rumbles, which last until the next update.
  std::span<const Rumble> present(const ShownMatch& match, PixelSize window, std::span<const Entity> avatars,
                                  const std::optional<Eye>& eye);

  Stage& stage() { return stage_; }
  const AssetPack* assets() const { return assets_.get(); }

 private:
  struct Readers {
    int generation = 0;
    EventReader<Burst> bursts;
    EventReader<Shake> shakes;
    EventReader<Sound> sounds;
    EventReader<Rumble> rumbles;
    EventReader<Announcement> announcements;
  };

  void adopt(const ShownMatch& match);
  void sound(const ShownMatch& match, std::span<const Entity> avatars);

  Audio* audio_;
  Notices& notices_;
  Stage stage_;
  std::shared_ptr<const AssetPack> assets_;
  std::optional<Readers> readers_;
  std::string announced_;
};

}  // namespace tickhall::detail
