#include "input/bindings.hpp"

#include <SDL_keyboard.h>

#include "base/pad_names.hpp"
#include "base/text.hpp"

namespace tickhall::detail {
namespace {

template <class Source>
void assign_or_swap(PerControl<Source>& sources, Control control, Source source) {
  for (const Control other : game_controls) {
    if (sources[other] == source) sources[other] = sources[control];
  }
  sources[control] = source;
}

}  // namespace

PerControl<Key> default_keys() {
  PerControl<Key> keys;
  keys[Control::move_up] = SDL_SCANCODE_W;
  keys[Control::move_down] = SDL_SCANCODE_S;
  keys[Control::move_left] = SDL_SCANCODE_A;
  keys[Control::move_right] = SDL_SCANCODE_D;
  keys[Control::a] = SDL_SCANCODE_SPACE;
  keys[Control::b] = SDL_SCANCODE_B;
  keys[Control::x] = SDL_SCANCODE_X;
  keys[Control::y] = SDL_SCANCODE_Y;
  keys[Control::start] = SDL_SCANCODE_RETURN;
  keys[Control::left_shoulder] = SDL_SCANCODE_Q;
  keys[Control::right_shoulder] = SDL_SCANCODE_E;
  keys[Control::left_trigger] = SDL_SCANCODE_LCTRL;
  keys[Control::right_trigger] = SDL_SCANCODE_LSHIFT;
  keys[Control::up] = SDL_SCANCODE_UP;
  keys[Control::down] = SDL_SCANCODE_DOWN;
  keys[Control::left] = SDL_SCANCODE_LEFT;
  keys[Control::right] = SDL_SCANCODE_RIGHT;
  keys[Control::aim_up] = SDL_SCANCODE_I;
  keys[Control::aim_down] = SDL_SCANCODE_K;
  keys[Control::aim_left] = SDL_SCANCODE_J;
  keys[Control::aim_right] = SDL_SCANCODE_L;
  keys[Control::left_stick] = SDL_SCANCODE_C;
  keys[Control::right_stick] = SDL_SCANCODE_M;
  return keys;
}

PerControl<Control> default_pad_sources() {
  PerControl<Control> sources;
  for (const Control control : game_controls) sources[control] = control;
  return sources;
}

void Bindings::bind(Control control, Key key) { assign_or_swap(keys, control, key); }
void Bindings::bind(Control control, Control source) { assign_or_swap(pad, control, source); }

ControlLevels Bindings::read(const KeySet& keys_down) const {
  ControlLevels levels;
  for (const Control control : game_controls) levels[control] = keys_down[keys[control]] ? 1 : 0;
  return levels;
}

ControlLevels Bindings::read(const ControlLevels& pad_levels) const {
  ControlLevels levels;
  for (const Control control : game_controls) levels[control] = pad_levels[pad[control]];
  return levels;
}

std::optional<Control> Bindings::control_of(Key key) const {
  const auto found = std::ranges::find(game_controls, key, [&](Control control) { return keys[control]; });
  return found != game_controls.end() ? std::optional(*found) : std::nullopt;
}

bool is_bindable(Key key) {
  // A few keys share a name, and only the first of them could be found again in the settings file.
  if (key_named(std::string(key_name(key))) != key) return false;
  return key != SDL_SCANCODE_UNKNOWN && key != SDL_SCANCODE_ESCAPE && (key < SDL_SCANCODE_F1 || key > SDL_SCANCODE_F12);
}

std::string_view key_name(Key key) {
  const auto mouse = static_cast<std::size_t>(key - first_mouse_key);
  return mouse < mouse_key_names.size() ? mouse_key_names[mouse] : SDL_GetScancodeName(key);
}
Key key_named(const std::string& name) {
  for (std::size_t index = 0; index < mouse_key_names.size(); ++index) {
    if (equal_ignoring_case(name, mouse_key_names[index])) return key_of(static_cast<MouseKey>(index));
  }
  return SDL_GetScancodeFromName(name.c_str());
}

std::string key_label(Key key) {
  // The layout is unknown until a window exists.
  const std::string_view label = SDL_GetKeyName(SDL_GetKeyFromScancode(key));
  return std::string(label.empty() ? key_name(key) : label);
}

}  // namespace tickhall::detail
