#include "input/virtual_pad.hpp"

#include <algorithm>
#include <cmath>

#include <SDL_events.h>
#include <SDL_gamecontroller.h>
#include <SDL_hints.h>

namespace tickhall::detail {

Result<std::unique_ptr<VirtualPad>> VirtualPad::plug(const std::string& name) {
  std::unique_ptr<VirtualPad> pad(new VirtualPad);
  SDL_VirtualJoystickDesc description{};
  description.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION;
  description.type = SDL_JOYSTICK_TYPE_GAMECONTROLLER;
  description.naxes = SDL_CONTROLLER_AXIS_MAX;
  description.nbuttons = button_count;
  description.name = name.c_str();
  description.userdata = pad.get();
  description.Rumble = [](auto* self, Uint16 low, Uint16 high) {
    static_cast<VirtualPad*>(self)->motors_ = {low, high};
    return 0;
  };
  const int index = SDL_JoystickAttachVirtualEx(&description);
  if (index >= 0) pad->joystick_ = SDL_JoystickOpen(index);
  if (pad->joystick_ == nullptr) return Error{std::string("cannot plug in a virtual pad: ") + SDL_GetError()};
  pad->apply({.kind = PadStep::Kind::trigger, .control = SDL_CONTROLLER_AXIS_TRIGGERLEFT});
  pad->apply({.kind = PadStep::Kind::trigger, .control = SDL_CONTROLLER_AXIS_TRIGGERRIGHT});
  return pad;
}

VirtualPad::~VirtualPad() {
  if (joystick_ == nullptr) return;
  const SDL_JoystickID instance = SDL_JoystickInstanceID(joystick_);
  SDL_JoystickClose(joystick_);
  // Device indices shift as other pads come and go.
  for (int index = 0; index < SDL_NumJoysticks(); ++index) {
    if (SDL_JoystickGetDeviceInstanceID(index) == instance) SDL_JoystickDetachVirtual(index);
  }
}

void VirtualPad::apply(const PadStep& step) {
  if (step.kind == PadStep::Kind::button) {
    SDL_JoystickSetVirtualButton(joystick_, step.control, step.value > 0 ? SDL_PRESSED : SDL_RELEASED);
    return;
  }
  // A trigger uses the axis's whole range, and rests at its low end.
  const float position = step.kind == PadStep::Kind::trigger ? step.value * 0xFFFF + SDL_JOYSTICK_AXIS_MIN
                                                             : step.value * SDL_JOYSTICK_AXIS_MAX;
  SDL_JoystickSetVirtualAxis(joystick_, step.control, static_cast<Sint16>(std::lround(position)));
}

ScriptedPads::ScriptedPads(Devices& devices, std::vector<PadStep> steps) : devices_(devices), steps_(std::move(steps)) {
  // A script plays on whichever window is in front.
  if (!steps_.empty()) SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
}

Status ScriptedPads::play_until(double seconds) {
  for (; next_ < steps_.size() && steps_[next_].seconds <= seconds; ++next_) {
    if (Status taken = take(steps_[next_]); !taken) return taken;
  }
  return {};
}

void ScriptedPads::work_desk(const PadStep& step) {
  using enum PadStep::Kind;
  const bool down = step.value > 0;
  if (step.kind == key) {
    devices_.handle(
        {.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym = {.scancode = static_cast<Key>(step.control)}}});
  } else if (step.kind == mouse_button) {
    devices_.handle({.button = {.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                .button = static_cast<Uint8>(step.control)}});
  } else if (step.kind == wheel) {
    devices_.handle({.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = step.value}});
  } else if (step.kind == type) {
    devices_.type(step.text);
  } else {
    const auto x = static_cast<int>(std::lround(step.value));
    const auto y = static_cast<int>(std::lround(step.second_value));
    const bool moves = step.kind == mouse_move;
    mouse_ = {(moves ? mouse_[0] : 0) + x, (moves ? mouse_[1] : 0) + y};
    for (int& coordinate : mouse_) coordinate = std::clamp(coordinate, 0, 100'000);
    // Being put somewhere turns no view.
    devices_.handle(
        {.motion = {
             .type = SDL_MOUSEMOTION, .x = mouse_[0], .y = mouse_[1], .xrel = moves ? x : 0, .yrel = moves ? y : 0}});
  }
}

Status ScriptedPads::take(const PadStep& step) {
  if (!step.is_for_pad()) {
    work_desk(step);
    return {};
  }
  std::unique_ptr<VirtualPad>& pad = pads_.at(step.pad);
  if (step.kind == PadStep::Kind::plug) {
    Result<std::unique_ptr<VirtualPad>> plugged = VirtualPad::plug("Scripted pad " + std::to_string(step.pad));
    if (!plugged) return plugged.error();
    pad = std::move(*plugged);
  } else if (step.kind == PadStep::Kind::unplug) {
    pad.reset();
  } else if (pad) {
    pad->apply(step);
  }
  // SDL samples a virtual pad when it is pumped, and would miss a change that the next step undoes.
  devices_.pump();
  return {};
}

}  // namespace tickhall::detail
