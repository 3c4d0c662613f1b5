// Which key, and which part of a pad, works each of a game's controls.
#pragma once

#include <string>
#include <string_view>

#include "input/controls.hpp"
#include "input/input_frame.hpp"

namespace tickhall::detail {

PerControl<Key> default_keys();
PerControl<Control> default_pad_sources();

struct Bindings {
  static constexpr float max_dead_zone = 0.6F;

  PerControl<Key> keys = default_keys();
  PerControl<Control> pad = default_pad_sources();
  /// A stick at rest may sit a quarter of its travel off centre.
  float dead_zone = 0.25F;

  /// A control that had this key or source before gets the one that is set free, so none is left without.
  void bind(Control control, Key key);
  void bind(Control control, Control source);

  std::optional<Control> control_of(Key key) const;

  ControlLevels read(const KeySet& keys_down) const;
  ControlLevels read(const ControlLevels& pad_levels) const;

  friend bool operator==(const Bindings&, const Bindings&) = default;
};

/// False for Escape and the function keys, which belong to the client.
bool is_bindable(Key key);

/// SDL's name, which is that of a US keyboard. An unknown name gives SDL_SCANCODE_UNKNOWN.
std::string_view key_name(Key key);
Key key_named(const std::string& name);

/// What the user's layout prints on the key.
std::string key_label(Key key);

}  // namespace tickhall::detail
