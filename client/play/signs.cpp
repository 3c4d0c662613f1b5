#include "play/signs.hpp"

#include <algorithm>

namespace tickhall::detail {
namespace {

/// Beside pad_signs(). A stick is there by its first direction.
constexpr std::array marked_controls{Control::a,
                                     Control::b,
                                     Control::x,
                                     Control::y,
                                     Control::left_shoulder,
                                     Control::right_shoulder,
                                     Control::left_trigger,
                                     Control::right_trigger,
                                     Control::move_up,
                                     Control::aim_up,
                                     Control::start,
                                     Control::back};

ButtonSign pad_sign(const Bindings& bindings, Control control) {
  const Control source = opens_menu(control) ? control : bindings.pad[control];
  const auto* found = std::ranges::find(marked_controls, source);
  return found != marked_controls.end() ? pad_signs()[found - marked_controls.begin()]
                                        : ButtonSign{.label = std::string(control_label(source))};
}

std::string stick_keys(const Bindings& bindings, std::array<Control, 4> directions) {
  std::string all;
  for (const Control direction : directions) all += (all.empty() ? "" : " ") + key_label(bindings.keys[direction]);
  return all;
}

std::string key_words(const Bindings& bindings, Control control, SignFacts facts) {
  using enum Control;
  if (control == back) return "Esc";
  if (control == move_up) return stick_keys(bindings, {move_up, move_left, move_down, move_right});
  if (control == aim_up)
    return facts.aims || facts.points ? "Mouse" : stick_keys(bindings, {aim_up, aim_left, aim_down, aim_right});
  const Key click = key_of(MouseKey::left);
  if (bindings.keys[control] == click || (control == a && facts.points && !bindings.control_of(click))) return "Click";
  if (bindings.keys[control] == key_of(MouseKey::right)) return "Right click";
  return bindings.keys[control] == SDL_SCANCODE_RETURN ? "Enter" : key_label(bindings.keys[control]);
}

}  // namespace

ButtonSigns signs_for(const Bindings& bindings, std::span<const NamedAction> actions, SignFacts facts) {
  ButtonSigns signs;
  const auto add = [&](std::string mark, Control control) {
    signs.push_back(facts.keyboard ? ButtonSign{.label = key_words(bindings, control, facts), .key = true}
                                   : pad_sign(bindings, control));
    signs.back().mark = std::move(mark);
  };
  for (std::size_t index = 0; index < marked_controls.size(); ++index)
    add(pad_signs()[index].mark, marked_controls[index]);
  for (const NamedAction& action : actions) {
    if (const std::optional<Control> control = control_named(action.control)) add("[" + action.name + "]", *control);
  }
  return signs;
}

}  // namespace tickhall::detail
