#include "ui/screens.hpp"

#include <utility>

namespace tickhall::detail {

ClientScreens::ClientScreens(ClientSettings& settings, JoinForm form) : settings_(settings), form_(std::move(form)) {}

void ClientScreens::show(Screen screen) {
  close();
  push(screen);
  // With the form filled in, one press connects.
  constexpr int connect_row = 4;
  if (screen == Screen::connect) stack_.back().cursor.row = connect_row;
  rebuild();
}

void ClientScreens::show_ending(Ending ending) {
  ending_ = std::move(ending);
  show(Screen::ended);
}

void ClientScreens::close() {
  stack_.clear();
  entry_.reset();
}

std::optional<ClientScreens::Screen> ClientScreens::screen() const {
  return stack_.empty() ? std::nullopt : std::optional(stack_.back().screen);
}

std::optional<ScreenRequest> ClientScreens::update(const UiInput& input, ScreenFacts facts) {
  facts_ = std::move(facts);
  screen_size_ = input.screen;
  if (stack_.empty()) {
    if (input.menu()) push(Screen::pause);
  } else if (entry_) {
    update_entry(input);
  } else if (screen() == Screen::capture) {
    update_capture(input);
  } else if (awaiting_release_) {
    awaiting_release_ = input.raw.keys_down.any() || std::ranges::max(input.raw.any_pad().values) >= press_level;
  } else if (const std::function<void()> chosen = operate_menu(page_, stack_.back().cursor, input)) {
    chosen();
  }
  rebuild();
  return std::exchange(request_, std::nullopt);
}

void ClientScreens::rebuild() {
  if (stack_.empty()) return;
  switch (stack_.back().screen) {
    case Screen::connect:
      page_ = connect_page();
      break;
    case Screen::connecting:
      page_ = connecting_page();
      break;
    case Screen::ended:
      page_ = ended_page();
      break;
    case Screen::pause:
      page_ = pause_page();
      break;
    case Screen::settings:
      page_ = settings_page();
      break;
    case Screen::controls:
      page_ = controls_page();
      break;
    case Screen::capture:
      page_ = capture_page();
      break;
    case Screen::muting:
      page_ = muting_page();
      break;
  }
  settle_cursor(page_, stack_.back().cursor, screen_size_);
}

void ClientScreens::update_entry(const UiInput& input) {
  const TextEntry::Outcome outcome = entry_->update(input);
  if (outcome == TextEntry::Outcome::typing) return;
  const std::string text = entry_->text();
  entry_.reset();
  if (outcome == TextEntry::Outcome::done) use_entry_(text);
}

void ClientScreens::update_capture(const UiInput& input) {
  capture_seconds_ -= input.seconds;
  bool finished = input.menu() || capture_seconds_ <= 0;
  for (std::size_t index = 0; index < control_count && !finished; ++index) {
    finished = input.raw.pressed(static_cast<Control>(index));
    if (finished) settings_.bindings.bind(capturing_, static_cast<Control>(index));
  }
  for (std::size_t index = 0; index < input.raw.keys_pressed.size() && !finished; ++index) {
    finished = input.raw.keys_pressed[index] && is_bindable(static_cast<Key>(index));
    if (finished) settings_.bind_key(facts_.game, facts_.actions, capturing_, static_cast<Key>(index));
  }
  if (!finished) return;
  stack_.pop_back();
  awaiting_release_ = true;
}

void ClientScreens::ask(TextEntry::Prompt prompt, std::function<void(const std::string&)> use) {
  entry_.emplace(std::move(prompt));
  use_entry_ = std::move(use);
}

std::function<void()> ClientScreens::going_back() {
  return [this] { stack_.pop_back(); };
}

std::function<void()> ClientScreens::requesting(ScreenRequest::Kind kind, int slot) {
  return [this, kind, slot] { request_ = {kind, slot}; };
}

}  // namespace tickhall::detail
