// The pages of the menu: pause, settings, controls and muting.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "ui/screens.hpp"

namespace tickhall::detail {
namespace {

MenuRow switch_row(std::string label, bool& setting) {
  return {.kind = MenuRow::Kind::choice,
          .label = std::move(label),
          .value = setting ? "On" : "Off",
          .adjust = [&setting](int) { setting = !setting; }};
}

MenuRow percent_row(std::string label, int percent, int most, const std::function<void(int)>& set) {
  return {.kind = MenuRow::Kind::slider,
          .label = std::move(label),
          .value = fmt::format("{}%", percent),
          .fill = static_cast<float>(percent) / static_cast<float>(most),
          .adjust = [=](int direction) { set(std::clamp(percent + 5 * direction, 0, most)); }};
}

MenuRow sensitivity_row(std::string label, int& setting) {
  return percent_row(std::move(label), setting, ClientSettings::max_sensitivity,
                     [&setting](int value) { setting = std::max(value, 5); });
}

MenuRow graphics_row(GraphicsSetting& setting) {
  constexpr std::array labels{"Automatic", "Fast", "Best"};
  constexpr int count = labels.size();
  const int index = static_cast<int>(setting);
  return {.kind = MenuRow::Kind::choice,
          .label = "Graphics",
          .value = labels[index],
          .adjust = [&setting, index](int step) {
            setting = static_cast<GraphicsSetting>((index + step + count) % count);
          }};
}

}  // namespace

MenuPage ClientScreens::pause_page() {
  MenuPage page{.title = facts_.replay ? "Paused" : "Menu", .cancel = going_back()};
  page.body = wrap_body(facts_.replay ? fmt::format("A recording of {}.", facts_.game)
                                      : fmt::format("The match of {} goes on while this is open.", facts_.game));
  const auto resuming_with = [this](ScreenRequest request) {
    return [this, request] {
      request_ = request;
      close();
    };
  };
  std::vector<MenuRow>& rows = page.columns[0];
  rows.push_back({.label = "Resume", .activate = page.cancel});
  rows.push_back({.label = "Settings", .activate = [this] { push(Screen::settings); }});
  if (facts_.chat != nullptr && !facts_.seats.empty()) {
    rows.push_back({.label = "Say something", .activate = resuming_with({ScreenRequest::Kind::say})});
    if (facts_.chat->has_teams())
      rows.push_back(
          {.label = "Say something to your team", .activate = resuming_with({ScreenRequest::Kind::say_to_team})});
  }
  if (facts_.chat != nullptr) rows.push_back({.label = "Mute players", .activate = [this] { push(Screen::muting); }});
  rows.push_back({.label = facts_.inspecting ? "Close the inspector" : "Inspect entities",
                  .activate = resuming_with({ScreenRequest::Kind::toggle_inspector})});
  if (!facts_.replay) {
    rows.push_back(switch_row("Network graph", settings_.network_graph));
    for (const ScreenFacts::SeatLine& seat : facts_.seats) {
      rows.push_back({.label = "Give up the seat of " + seat.name,
                      .value = seat.device,
                      .activate = resuming_with({ScreenRequest::Kind::leave_seat, seat.slot})});
    }
    rows.push_back({.label = "Disconnect", .activate = requesting(ScreenRequest::Kind::disconnect)});
  }
  if (facts_.replay || !facts_.in_page)
    rows.push_back(
        {.label = facts_.in_page ? "Close the recording" : "Quit", .activate = requesting(ScreenRequest::Kind::quit)});
  return page;
}

MenuPage ClientScreens::settings_page() {
  const auto percent = [](float share) { return static_cast<int>(std::lround(share * 100)); };
  MenuPage page{.title = "Settings", .cancel = going_back()};
  page.columns[0] = {
      percent_row("Volume", settings_.volume, 100, [this](int value) { settings_.volume = value; }),
      percent_row("Music", settings_.music_volume, 100, [this](int value) { settings_.music_volume = value; }),
      switch_row("Full screen", settings_.full_screen),
      graphics_row(settings_.graphics),
      switch_row("Rumble", settings_.rumble),
      percent_row("Stick dead zone", percent(settings_.bindings.dead_zone), percent(Bindings::max_dead_zone),
                  [this](int value) { settings_.bindings.dead_zone = static_cast<float>(value) / 100; }),
      sensitivity_row("Mouse sensitivity", settings_.mouse_sensitivity),
      sensitivity_row("Stick sensitivity", settings_.stick_sensitivity),
      switch_row("Invert the mouse", settings_.invert_mouse),
      switch_row("Invert the stick", settings_.invert_stick),
      {.label = "Controls", .activate = [this] { push(Screen::controls); }},
      {.label = "Back", .activate = page.cancel},
  };
  return page;
}

MenuPage ClientScreens::controls_page() {
  MenuPage page{.title = "Controls", .cancel = going_back()};
  std::vector<MenuRow>& rows = page.columns[0];
  rows.push_back({.kind = MenuRow::Kind::heading, .label = "THE GAME SEES", .value = "PAD", .key = "KEY OR MOUSE"});
  const Bindings bindings = settings_.bindings_for(facts_.game, facts_.actions);
  // The game's own actions come first, in its order.
  auto controls = game_controls;
  const auto rank = [&](Control control) {
    return std::ranges::find(facts_.actions, control_name(control), &NamedAction::control);
  };
  std::ranges::stable_sort(controls, {}, rank);
  for (const Control control : controls) {
    rows.push_back({.kind = MenuRow::Kind::binding,
                    .label = action_label(control),
                    .value = std::string(control_label(settings_.bindings.pad[control])),
                    .key = key_label(bindings.keys[control]),
                    .activate = [this, control] {
                      capturing_ = control;
                      capture_seconds_ = 5;
                      push(Screen::capture);
                    }});
  }
  rows.push_back({.label = "Restore the defaults", .activate = [this] {
                    settings_.bindings = {.dead_zone = settings_.bindings.dead_zone};
                    settings_.game_keys.erase(facts_.game);
                  }});
  rows.push_back({.label = "Back", .activate = page.cancel});
  return page;
}

std::string ClientScreens::action_label(Control control) const {
  const auto named = std::ranges::find(facts_.actions, control_name(control), &NamedAction::control);
  return named != facts_.actions.end() ? named->name : std::string(control_label(control));
}

MenuPage ClientScreens::muting_page() {
  MenuPage page{.title = "Mute players", .cancel = going_back()};
  std::vector<MenuRow>& rows = page.columns[0];
  if (ChatLog* chat = facts_.chat) {
    for (const auto& [seat, speaker] : chat->speakers()) {
      rows.push_back({.kind = MenuRow::Kind::choice,
                      .label = speaker.name,
                      .value = speaker.muted ? "Muted" : "Heard",
                      .adjust = [chat, who = seat](int) { chat->toggle_mute(who); }});
    }
  }
  if (rows.empty()) page.body = {"Nobody else has said anything yet."};
  rows.push_back({.label = "Back", .activate = page.cancel});
  return page;
}

MenuPage ClientScreens::capture_page() const {
  return {.tone = MenuPage::Tone::busy,
          .title = fmt::format("Remap {}", action_label(capturing_)),
          .body = {"Use a key, a mouse button, the wheel, or any part of a pad.",
                   fmt::format("Wait {:.0f} s to leave it as it is.", std::ceil(capture_seconds_))}};
}

}  // namespace tickhall::detail
