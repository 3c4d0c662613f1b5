// The pages of the menu: pause, settings and controls.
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
      switch_row("Full screen", settings_.full_screen),
      graphics_row(settings_.graphics),
      switch_row("Rumble", settings_.rumble),
      percent_row("Stick dead zone", percent(settings_.bindings.dead_zone), percent(Bindings::max_dead_zone),
                  [this](int value) { settings_.bindings.dead_zone = static_cast<float>(value) / 100; }),
      {.label = "Controls", .activate = [this] { push(Screen::controls); }},
      {.label = "Back", .activate = page.cancel},
  };
  return page;
}

MenuPage ClientScreens::controls_page() {
  MenuPage page{.title = "Controls", .cancel = going_back()};
  std::vector<MenuRow>& rows = page.columns[0];
  rows.push_back({.kind = MenuRow::Kind::heading, .label = "THE GAME SEES", .value = "PAD", .key = "KEYBOARD"});
  for (const Control control : game_controls) {
    rows.push_back({.kind = MenuRow::Kind::binding,
                    .label = std::string(control_label(control)),
                    .value = std::string(control_label(settings_.bindings.pad[control])),
                    .key = key_label(settings_.bindings.keys[control]),
                    .activate = [this, control] {
                      capturing_ = control;
                      capture_seconds_ = 5;
                      push(Screen::capture);
                    }});
  }
  rows.push_back({.label = "Restore the defaults",
                  .activate = [this] { settings_.bindings = {.dead_zone = settings_.bindings.dead_zone}; }});
  rows.push_back({.label = "Back", .activate = page.cancel});
  return page;
}

MenuPage ClientScreens::capture_page() const {
  return {.tone = MenuPage::Tone::busy,
          .title = fmt::format("Remap {}", control_label(capturing_)),
          .body = {"Press a key, or a button, stick or trigger on a pad.",
                   fmt::format("Wait {:.0f} s to leave it as it is.", std::ceil(capture_seconds_))}};
}

}  // namespace tickhall::detail
