#include "input/virtual_pad.hpp"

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

Status ScriptedPads::take(const PadStep& step) {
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
