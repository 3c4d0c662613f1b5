#include "app/viewer.hpp"

#include <fmt/format.h>

#include <tickhall/art.hpp>
#include <tickhall/components.hpp>
#include <tickhall/widgets.hpp>

#include "base/text.hpp"
#include "render/look.hpp"
#include "render/stage.hpp"
#include "ui/theme.hpp"

namespace tickhall::detail {
namespace {

constexpr double ticks_a_second = 60;
/// Every model is scaled to this, which suits the near plane and the shadow map.
constexpr float model_radius = 4;

/// The loudest sample in each of so many stretches of a sound, from 0 to 1.
std::vector<float> peaks_of(const Art& art, std::size_t count) {
  const auto* ogg = art.as<art::OggFile>();
  const auto* plain = art.as<SampledSound>();
  std::optional<art::OggReader> reader;
  if (ogg != nullptr) reader.emplace(ogg->bytes);
  const std::uint64_t length = reader ? ogg->frames : plain->samples.size();
  std::vector<float> peaks(count);
  for (std::uint64_t at = 0; at < length; ++at) {
    const art::StereoFrame frame = reader ? reader->at(at) : art::StereoFrame{plain->samples[at]};
    float& peak = peaks[at * count / length];
    for (const float sample : frame) peak = std::max(peak, std::abs(sample) / 32768);
  }
  return peaks;
}

}  // namespace

Viewer::Viewer(Exhibit exhibit, const ClientFlags& flags) : exhibit_(std::move(exhibit)), seconds_(flags.seek) {
  use_shown_components(world_);
  const SharedArt& main = exhibit_.imported->main;
  model_ = main ? main->as<art::Model>() : nullptr;
  if (model_ != nullptr && !flags.clip.empty())
    clip_ = static_cast<int>(model_->find_clip(AssetId(flags.clip)).value_or(0)) + 1;
  camera_ = world_.spawn(Camera{.projection = Projection::orthographic});
  model_ != nullptr ? stage_model() : main ? stage_sound() : stage_map();
  // A map's screenshot is only the map, so that it can be compared with its editor's.
  if (!main && flags.headless) return;
  const std::string_view hints = model_ != nullptr ? "Drag to turn, scroll to zoom"
                                 : main            ? "Space pauses"
                                                   : "Drag to move, scroll to zoom";
  world_.spawn(
      OnScreen{Anchor::bottom_left}, Panel{exhibit_.file},
      Text{flags.headless ? exhibit_.summary : fmt::format("{}\n{}", exhibit_.summary, hints), 16, theme::ink, false});
}

void Viewer::stage_model() {
  art::Bounds bounds;
  for (const Vec3 point : mesh_at_rest(*model_).points) bounds.take(point);
  const float scale = model_radius / std::max(bounds.radius(), 1e-6F);
  subject_ =
      world_.spawn(Position::of(-bounds.centre() * scale), Scale::of(Vec3(scale)), Model{AssetId(Exhibit::subject)});
  world_.spawn(Position{0, -bounds.size().y / 2 * scale - 0.06F, 0},
               Shape{ShapeKind::box, {120, 0.1F, 120}, rgb(0x5b6874)});
  world_.spawn(Sky{rgb(0x27333f), rgb(0x46535f), 18, 50, {-0.35F, 0.75F, 0.55F}, rgb(0xc4c0b8), rgb(0xbcc0c8)});
  if (!model_->clips.empty()) clip_list_ = world_.spawn(OnScreen{Anchor::top_right}, Panel{.size = {230, 0}});
  camera_place_ = {30, -15};
}

void Viewer::stage_map() {
  const Imported& map = *exhibit_.imported;
  for (const EditorObject& object : map.objects) {
    if (object.look != EditorObject::Look::none)
      world_.spawn(Position::of(object.place.position), Rotation{object.place.rotation}, Tiles{AssetId(object.asset)});
  }
  const Colour background = map.background.value_or(theme::night);
  world_.spawn(Sky{background, background});
  camera_place_ = map.bounds.centre();
}

void Viewer::stage_sound() {
  constexpr std::size_t bars = 120;
  float across = -9;
  for (const float peak : peaks_of(*exhibit_.imported->main, bars)) {
    world_.spawn(Position{across, 0.5F, 0},
                 Shape{ShapeKind::box, {0.1F, 0.04F + 7 * peak, 0.1F}, theme::accent, Finish::flat});
    across += 18.0F / bars;
  }
  subject_ = world_.spawn(SoundLoop{AssetId(Exhibit::subject)});
}

void Viewer::choose_clip(const UiInput& input) {
  constexpr int lines = 7;
  constexpr std::size_t longest_line = 30;
  const int choices = static_cast<int>(model_->clips.size()) + 1;
  if (const int step = input.arrows.down + input.arrows.right + input.shoulders; step != 0) {
    clip_ = (clip_ + step + 3 * choices) % choices;
    seconds_ = 0;
  }
  world_.add(subject_, Animator{.clip = clip_ > 0 ? model_->clip_ids[clip_ - 1] : AssetId{}, .fade = 0});
  std::string list;
  const int first = std::clamp(clip_ - lines / 2, 0, std::max(choices - lines, 0));
  for (int line = first; line < std::min(first + lines, choices); ++line) {
    const std::string name = line > 0 ? literal(model_->clip_names[line - 1]) : "(at rest)";
    list += fmt::format("{}{}{}", line > first ? "\n" : "", utf8_prefix(name, longest_line),
                        line == clip_ ? "\t\u2039" : "");
  }
  world_.add(clip_list_, Text{list, 16, theme::ink, false});
  world_.edit<Panel>(clip_list_)->title = fmt::format("Clip {} of {}: arrow keys", clip_, choices - 1);
}

void Viewer::move_camera(const UiInput& input) {
  const MouseReading& mouse = input.raw.mouse;
  const ControlLevels pad = input.raw.any_pad();
  const auto axis = [&](Control low, Control high) {
    const float lean = pad.values[index_of(high)] - pad.values[index_of(low)];
    return std::abs(lean) > 0.2F ? lean * input.seconds : 0;
  };
  constexpr float points_a_second = 400;
  const Vec2 drag =
      (mouse.left_down || mouse.right_down ? Vec2(mouse.moved_x, mouse.moved_y) : Vec2(0)) -
      Vec2(axis(Control::move_left, Control::move_right), axis(Control::move_up, Control::move_down)) * points_a_second;
  zoom_ = std::clamp(zoom_ * std::exp(axis(Control::aim_up, Control::aim_down) - mouse.wheel / 8), 0.01F, 2.0F);
  Camera& camera = *world_.edit<Camera>(camera_);
  if (model_ != nullptr) {
    camera_place_ -= drag * 0.4F;
    camera_place_.y = std::clamp(camera_place_.y, -89.0F, 89.0F);
    const Vec3 offset =
        rotation_from_degrees({camera_place_.y, camera_place_.x, 0}) * Vec3(0, 0, 4.2F * model_radius * zoom_);
    camera = {.offset = offset, .field_of_view = 30};
  } else if (!subject_) {
    camera.extent = Vec2(exhibit_.imported->bounds.size()) * zoom_;
    camera_place_ += drag * Vec2(-1, 1) * std::max(camera.extent.x / input.screen.x, camera.extent.y / input.screen.y);
    camera.look_at = {camera_place_, 0};
    camera.offset = {camera_place_, 100};
  }
}

void Viewer::update(const UiInput& input, double seconds) {
  if (input.accept()) paused_ = !paused_;
  frame_seconds_ = paused_ ? 0 : static_cast<float>(seconds);
  seconds_ += paused_ ? 0 : seconds;
  if (clip_list_) choose_clip(input);
  move_camera(input);
}

ShownMatch Viewer::shown() const {
  return {.world = world_,
          .effects = effects_,
          .game = exhibit_.file,
          .assets = exhibit_.assets,
          .tick = seconds_ * ticks_a_second,
          .tick_rate = ticks_a_second,
          .seconds = frame_seconds_,
          .audible = !paused_};
}

}  // namespace tickhall::detail
