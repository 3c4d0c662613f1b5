#include <fmt/format.h>

#include "app/application.hpp"
#include "base/text.hpp"
#include "ui/draw.hpp"
#include "ui/menu.hpp"
#include "ui/theme.hpp"

namespace tickhall::detail {
namespace {

/// How long after the last touch the pointer and a viewer's controls get out of the way.
constexpr float hide_after_seconds = 4;

Quality quality_of(GraphicsSetting setting) {
  if (setting == GraphicsSetting::automatic) return Quality::automatic;
  return setting == GraphicsSetting::fast ? Quality::fast : Quality::best;
}

/// Every person's avatar, if a split screen has room for them all.
std::vector<Entity> few_players(const World& world) {
  std::vector<Entity> avatars;
  world.each<const Seat>([&](Entity avatar, const Seat&) { avatars.push_back(avatar); });
  if (avatars.size() > max_seats_per_connection) avatars.clear();
  std::ranges::sort(avatars);
  return avatars;
}

std::string camera_caption(const Viewpoint& viewpoint, const World& world) {
  if (viewpoint.flying()) return "Flying freely";
  const Player* player = world.get<Player>(viewpoint.followed(world));
  return player != nullptr ? fmt::format("Following {}", player->name.view()) : "The game's camera";
}

}  // namespace

PixelSize Application::pixels() const { return display_ ? display_->pixels() : PixelSize{flags_.width, flags_.height}; }

UiInput Application::read_input(float seconds) {
  InputFrame frame = devices_->next_frame();
  const float to_points = (display_ ? display_->density() : 1) / point_scale(pixels());
  for (float* length : {&frame.mouse.x, &frame.mouse.y, &frame.mouse.moved_x, &frame.mouse.moved_y})
    *length *= to_points;
  UiInput input = input_reader_.read(std::move(frame), points_of(pixels()), seconds);
  pointer_ = input_reader_.uses_pad() ? Vec2(-1) : input.pointer();
  if (input.key(SDL_SCANCODE_F3)) settings_.network_graph = !settings_.network_graph;
  if (input.key(SDL_SCANCODE_F11)) settings_.full_screen = !settings_.full_screen;
  return input;
}

void Application::work_view(UiInput& input) {
  const std::optional<ShownMatch> match = shown();
  if (!match || viewer_) return;
  if (inspector_) inspector_->operate(input, inspector_layout());
  const ReplayControls::Wishes wishes =
      replay_ ? replay_controls_.operate(replay_->playback(), input, replay_->has_shots() && !inspector_)
              : ReplayControls::Wishes{};
  if (wishes.toggle_inspector || input.key(SDL_SCANCODE_F2)) toggle_inspector();
  if (const Status stepped = wishes.shots != 0 ? step_to_shot(wishes.shots) : Status{}; !stepped)
    notices_.post(as_sentence(stepped.error().message));
  if (!presenter_) return;

  const Stage& stage = presenter_->stage();
  if (watching()) {
    const Eye& eye = stage.views().front().eye;
    if (wishes.follow_next) viewpoint_.follow_next(match->world, eye);
    if (wishes.toggle_flight) viewpoint_.toggle_flight(eye);

    viewpoint_.update(input, match->world, eye);
  }
  if (inspector_ && input.raw.mouse.clicked) {
    const Entity clicked = stage.pick(match->world, input.pointer() * point_scale(pixels()));
    if (clicked) inspector_->pick(clicked);
  }
}

Status Application::step_to_shot(int direction) {
  // Looking through a shooter's eyes is not choosing to follow them.
  if (!replay_->shot()) shots_of_ = viewpoint_.followed(shown()->world);
  if (Status stepped = replay_->step_to_shot(direction, shots_of_); !stepped) return stepped;
  viewpoint_.follow(replay_->shot()->report.shooter, presenter_ ? presenter_->stage().views().front().eye : Eye{});
  return {};
}

/// For --shot, once any player that --follow names has appeared.
void Application::go_to_asked_shot() {
  for (int found = 0; flags_.shot > 0; --flags_.shot, ++found) {
    const Status stepped = step_to_shot(1);
    if (!stepped)
      return fail(bad_input({fmt::format("--shot: found {}, and then {}", found, stepped.error().message)}));
  }
  play_replay(0, last_frame_);
  if (display_) present(*shown());
}

void Application::toggle_inspector() { inspector_ = inspector_ ? std::nullopt : std::optional(Inspector{}); }

InspectorLayout Application::inspector_layout() const {
  const Vec2 screen = points_of(pixels());
  return {screen, replay_ ? screen.y - ReplayBarLayout(screen).panel.y - 4 : 0};
}

std::vector<Entity> Application::watched_avatars(const ShownMatch& match) const {
  if (const Entity followed = viewpoint_.followed(match.world)) return {followed};
  return has_role(PageSetting::Role::shared_screen) ? few_players(match.world) : match.local_avatars;
}

void Application::present(const ShownMatch& match) {
  if (!presenter_) presenter_.emplace(audio_.get(), notices_);
  const std::vector<Entity> avatars = watched_avatars(match);
  const std::span<const Rumble> rumbles = presenter_->present(match, pixels(), avatars, viewpoint_.eye(match.world));
  if (live_ && settings_.rumble && !screens_->screen()) live_->rumble(rumbles, *devices_);

  if (!inspector_ || match.replica == nullptr) return;
  if (!avatars.empty()) inspector_->propose(avatars.front());
  inspector_->refresh(*match.replica, presenter_->assets(), inspector_layout());
}

/// The player may yet join, so a wrong name is an error only at the end.
void Application::look_for_followed(const ShownMatch& match, double clock) {
  if (viewpoint_.follow_named(match.world, flags_.follow,
                              presenter_ ? presenter_->stage().views().front().eye : Eye{})) {
    flags_.follow.clear();
    // This frame may be the last, and so the one of the screenshot.
    if (display_) present(match);
    return;
  }
  constexpr std::size_t most_remembered = 1024;
  match.world.each<const Player>([&](const Player& player) {
    if (not_followed_.size() < most_remembered) not_followed_.emplace(player.name.view());
  });
  // A live world takes a moment to arrive whole.
  if (clock > 1 && clock < 2 && flags_.shot == 0)
    notices_.post(fmt::format("Waiting for a player named {} to follow.", quote(flags_.follow)));
}

Error Application::followed_is_missing() const {
  const std::vector<std::string> names(not_followed_.begin(), not_followed_.end());
  return {fmt::format("--follow: no player named {} appeared{}", quote(flags_.follow), suggest(flags_.follow, names))};
}

void Application::apply_settings() {
  const std::optional<ShownMatch> match = shown();
  const std::string place = viewer_ ? "viewer" : replay_ ? flags_.replay.filename().string() : screens_->form().address;
  display_->set_title(match ? fmt::format("{} \u00B7 {} \u00B7 Tickhall", match->game, place) : "Tickhall");
  if (!page_) display_->set_full_screen(settings_.full_screen);
  display_->set_quality(quality_of(settings_.graphics));
  Display::set_typing(screens_->entry() || typing());
  Display::capture_mouse(live_ && live_->controls().captures_mouse());
  const bool needed = live_ && live_->controls().shows_mouse();
  Display::show_pointer(needed || (!input_reader_.uses_pad() && input_reader_.idle_seconds() < hide_after_seconds));
  if (audio_)
    audio_->set_volume(static_cast<float>(settings_.volume) / 100, static_cast<float>(settings_.music_volume) / 100);
}

void Application::draw() {
  Renderer& renderer = display_->renderer();
  const std::optional<ShownMatch> match = shown();
  match ? renderer.draw(presenter_->stage(), match->world) : renderer.clear(pixels(), theme::night);

  const UiPainter painter{renderer.canvas(), Seconds(last_frame_ - started_).count(), input_reader_.uses_pad(),
                          pointer_};
  painter.canvas.begin(pixels());
  match ? draw_match_overlays(painter, *match) : draw_backdrop(painter);
  draw_screens(painter, *screens_, match.has_value());
  draw_notices(painter, notices_);
  painter.canvas.end();
}

void Application::draw_talk(const UiPainter& painter) {
  const bool touch = page_ && page_->touch;
  const std::string key = bindings().control_of(PlayControls::chat_key) ? "" : key_label(PlayControls::chat_key);
  if (chat_.enabled())
    draw_chat(painter, chat_, {live_ && live_->seated() && !touch, typing(), key, touch ? touch_zoom : 1});
  if (!typing() || page_types()) return;
  const TextEntry& entry = *live_->controls().entry();
  entry.prompt().keys_shown ? draw_text_entry(painter, entry) : draw_typed_line(painter, entry);
}

void Application::draw_match_overlays(const UiPainter& painter, const ShownMatch& match) {
  const InspectorLayout layout = inspector_layout();
  if (inspector_) {
    const Position* position = match.world.get<Position>(inspector_->picked().value_or(Entity{}));
    const std::optional<Vec2> pixel = position != nullptr ? presenter_->stage().project(position->vec()) : std::nullopt;
    draw_inspector(painter, *inspector_, layout, pixel ? std::optional(*pixel / painter.canvas.scale()) : std::nullopt);
  }
  if (live_ && settings_.network_graph) {
    draw_network_graph(painter, live_->history(), inspector_ ? layout.detail_panel.width + 12 : 0);
  }
  if (screens_->screen() || viewer_) return;
  draw_talk(painter);

  const bool attended = input_reader_.idle_seconds() < hide_after_seconds;
  const std::string camera = camera_caption(viewpoint_, match.world);
  if (replay_) {
    const Playback& playback = replay_->playback();
    if (!attended && !inspector_ && !playback.paused() && !playback.at_end()) return;
    draw_replay_bar(painter, playback,
                    {camera, viewpoint_.flying(), inspector_.has_value(), !replay_->complete(),
                     replay_->has_shots() && !inspector_, replay_->shot_card()});
  } else if (last_state_ != ClientState::playing) {
    draw_reconnecting(painter, live_->client().ending().message());
  } else if (live_->spectating()) {
    if (attended && !has_role(PageSetting::Role::shared_screen)) draw_spectator_hints(painter, camera);
  } else if (!live_->seated()) {
    draw_join_prompt(painter, live_->seats_by_click());
  }
}

}  // namespace tickhall::detail
