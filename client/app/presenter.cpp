#include "app/presenter.hpp"

#include "assets/pack.hpp"
#include "audio/audio.hpp"
#include "ui/notices.hpp"

namespace tickhall::detail {

Presenter::~Presenter() {
  if (audio_ != nullptr) audio_->silence();
}

std::span<const Rumble> Presenter::present(const ShownMatch& match, PixelSize window, std::span<const Entity> avatars,
                                           const std::optional<Eye>& eye) {
  if (!readers_ || readers_->generation != match.generation) adopt(match);
  if (match.jumped) stage_.cut();
  for (const Burst& burst : readers_->bursts.read()) stage_.play(burst);
  for (const Shake& shake : readers_->shakes.read()) stage_.play(shake);
  for (const Announcement& announcement : readers_->announcements.read()) {
    notices_.post(announced_ = announcement.text.view());
  }
  stage_.advance(match.world, {.window = window,
                               .tick = match.tick,
                               .tick_rate = match.tick_rate,
                               .seconds = match.seconds,
                               .avatars = avatars,
                               .eye = eye,
                               .controls = match.controls,
                               .effects = &match.effects,
                               .ghosts = match.ghosts,
                               .ghost_tick = match.ghost_tick});
  sound(match, avatars);
  return readers_->rumbles.read();
}

void Presenter::adopt(const ShownMatch& match) {
  const World& world = match.world;
  // It was said of a server that has since been replaced.
  notices_.withdraw(announced_);
  readers_ = {match.generation,      world.listen<Burst>(),  world.listen<Shake>(),
              world.listen<Sound>(), world.listen<Rumble>(), world.listen<Announcement>()};
  if (!match.assets.fault.empty()) notices_.post("Some of the game's art cannot be used: " + match.assets.fault);
  assets_ = match.assets.pack;
  stage_.set_assets(assets_);
  stage_.cut();
  if (audio_ != nullptr) audio_->set_assets(assets_);
}

void Presenter::sound(const ShownMatch& match, std::span<const Entity> avatars) {
  const std::span<const Sound> sounds = readers_->sounds.read();
  if (audio_ == nullptr) return;
  if (!match.audible || match.jumped) {
    audio_->silence();
    return;
  }
  std::vector<Ear> ears;
  for (const View& view : stage_.views()) ears.push_back({view.eye.position, view.eye.focus});
  audio_->advance(match.world, avatars, ears);
  for (const Sound& heard : sounds) audio_->play(heard);
}

}  // namespace tickhall::detail
