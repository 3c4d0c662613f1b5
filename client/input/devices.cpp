#include "input/devices.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <SDL.h>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

static_assert(button_count <= SDL_CONTROLLER_BUTTON_MAX);

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

/// What stays the same when a pad is plugged in again. Pads of one make without serial numbers share it.
std::string identity_of(SDL_GameController* controller) {
  std::array<char, 33> guid{};
  SDL_JoystickGetGUIDString(SDL_JoystickGetGUID(SDL_GameControllerGetJoystick(controller)), guid.data(), guid.size());
  return guid.data() + text_or_empty(SDL_GameControllerName(controller)) + '/' +
         text_or_empty(SDL_GameControllerGetSerial(controller));
}

void read_axes(SDL_GameController* controller, ControlLevels& levels) {
  const auto axis = [&](int index) {
    const float value = SDL_GameControllerGetAxis(controller, static_cast<SDL_GameControllerAxis>(index));
    return std::max(value / SDL_JOYSTICK_AXIS_MAX, -1.0F);
  };
  for (int index = SDL_CONTROLLER_AXIS_LEFTX; index <= SDL_CONTROLLER_AXIS_RIGHTY; ++index) {
    levels.values[button_count + 2 * index] = std::max(-axis(index), 0.0F);
    levels.values[button_count + 2 * index + 1] = std::max(axis(index), 0.0F);
  }
  levels[Control::left_trigger] = axis(SDL_CONTROLLER_AXIS_TRIGGERLEFT);
  levels[Control::right_trigger] = axis(SDL_CONTROLLER_AXIS_TRIGGERRIGHT);
}

std::string clipboard_text() {
  const std::unique_ptr<char, decltype(&SDL_free)> text(SDL_GetClipboardText(), &SDL_free);
  return text_or_empty(text.get());
}

}  // namespace

struct Devices::Pad {
  std::string identity;
  std::string path;
  /// Null while unplugged.
  std::unique_ptr<SDL_GameController, decltype(&SDL_GameControllerClose)> controller{nullptr, &SDL_GameControllerClose};
  SDL_JoystickID instance = -1;
  std::array<Switch, button_count> buttons{};
  ControlSet axes_down;

  PadReading read(DeviceId id) {
    PadReading reading{id};
    for (std::size_t index = 0; index < button_count; ++index) {
      reading.pressed[index] = buttons[index].advance();
      reading.levels.values[index] = buttons[index].shown ? 1 : 0;
    }
    read_axes(controller.get(), reading.levels);
    for (std::size_t index = button_count; index < control_count; ++index) {
      // Letting go takes a lower level than pressing, so that a trembling stick presses once.
      const bool down = reading.levels.values[index] >= (axes_down[index] ? 0.7F * press_level : press_level);
      reading.pressed[index] = down && !axes_down[index];
      axes_down[index] = down;
    }
    return reading;
  }
};

void Devices::Switch::set(bool down) {
  if (std::exchange(physical, down) == down) return;
  // After a stall, replaying every tap would hold up the player's present input.
  constexpr int most_waiting = 6;
  waiting = waiting < most_waiting ? waiting + 1 : waiting - 1;
}

bool Devices::Switch::advance() {
  if (waiting == 0) return false;
  --waiting;
  shown = !shown;
  return shown;
}

Result<std::unique_ptr<Devices>> Devices::open(Pads pads, std::string_view mappings) {
  // First, so that SDL counts the pads that only these describe. Its own reader skips lines that name no platform.
  const std::string here = std::string("platform:") + SDL_GetPlatform();
  for (const std::string_view line : split(mappings, '\n')) {
    const bool elsewhere =
        line.find("platform:") != std::string_view::npos && line.find(here) == std::string_view::npos;
    if (!elsewhere && !trim(line).empty() && !trim(line).starts_with('#'))
      SDL_GameControllerAddMapping(std::string(trim(line)).c_str());
  }
  // Several clients on one desk share its pads, so by default only the one in front listens.
  if (pads == Pads::virtual_only) SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
  if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) != 0) {
    return Error{std::string("cannot start gamepad support: ") + SDL_GetError()};
  }
  return std::unique_ptr<Devices>(new Devices(pads));
}

Devices::Devices(Pads pads) : accepted_(pads) {}

Devices::~Devices() {
  pads_.clear();
  SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

void Devices::pump() {
  // SDL_PollEvent would stop at the end of the previous pump's events.
  SDL_PumpEvents();
  for (SDL_Event event; SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0;) handle(event);
}

InputFrame Devices::next_frame() {
  pump();
  for (std::size_t index = 0; index < pads_.size(); ++index) {
    if (pads_[index].controller) frame_.pads.push_back(pads_[index].read(static_cast<DeviceId>(index + 1)));
  }
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    frame_.keys_pressed[key] = keys_[key].advance();
    frame_.keys_down[key] = keys_[key].shown;
  }
  const MouseReading& mouse = frame_.mouse;
  InputFrame next{.mouse = {.x = mouse.x,
                            .y = mouse.y,
                            .left_down = mouse.left_down,
                            .right_down = mouse.right_down,
                            .finger = mouse.finger}};
  return std::exchange(frame_, std::move(next));
}

void Devices::rumble(DeviceId device, float low, float high, Duration length) {
  const std::size_t index = static_cast<std::size_t>(device) - 1;
  if (device == DeviceId::keyboard || index >= pads_.size() || !pads_[index].controller) return;
  const auto motor = [](float strength) { return static_cast<Uint16>(std::clamp(strength, 0.0F, 1.0F) * 0xFFFF); };
  // To SDL a length of 0 means for ever.
  const auto milliseconds = std::clamp<std::int64_t>(length / std::chrono::milliseconds(1), 1, 5000);
  SDL_GameControllerRumble(pads_[index].controller.get(), motor(low), motor(high), static_cast<Uint32>(milliseconds));
}

void Devices::handle(const SDL_Event& event) {
  switch (event.type) {
    case SDL_QUIT:
      frame_.quit = true;
      break;
    case SDL_CONTROLLERDEVICEADDED:
      plug(event.cdevice.which);
      break;
    case SDL_CONTROLLERDEVICEREMOVED:
      if (Pad* pad = find_pad(event.cdevice.which)) *pad = {.identity = pad->identity, .path = pad->path};
      break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      if (Pad* pad = find_pad(event.cbutton.which); pad != nullptr && event.cbutton.button < button_count) {
        pad->buttons[event.cbutton.button].set(event.type == SDL_CONTROLLERBUTTONDOWN);
      }
      break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      handle_key(event);
      break;
    case SDL_TEXTINPUT:
      frame_.typed += event.text.text;
      break;
    default:
      handle_mouse(event);
  }
}

void Devices::handle_key(const SDL_Event& event) {
  const SDL_Keysym& key = event.key.keysym;
  keys_[key.scancode].set(event.type == SDL_KEYDOWN);
  if (event.type != SDL_KEYDOWN) return;
  frame_.key_strokes.push_back(key.scancode);
  if (key.sym == SDLK_v && (key.mod & (KMOD_CTRL | KMOD_GUI)) != 0) frame_.typed += clipboard_text();
}

void Devices::handle_mouse(const SDL_Event& event) {
  MouseReading& mouse = frame_.mouse;
  if (event.type == SDL_MOUSEMOTION) {
    mouse.x = static_cast<float>(event.motion.x);
    mouse.y = static_cast<float>(event.motion.y);
    mouse.moved_x += static_cast<float>(event.motion.xrel);
    mouse.moved_y += static_cast<float>(event.motion.yrel);
    mouse.moved = true;
    mouse.finger = event.motion.which == SDL_TOUCH_MOUSEID;
    // SDL's mouse jumps to each finger that comes down, which must not turn the view.
    mouse.look_x += mouse.finger ? 0 : static_cast<float>(event.motion.xrel);
    mouse.look_y += mouse.finger ? 0 : static_cast<float>(event.motion.yrel);
  } else if (event.type == SDL_FINGERMOTION &&
             SDL_GetTouchDeviceType(event.tfinger.touchId) == SDL_TOUCH_DEVICE_DIRECT) {
    // Across the whole window, which at the usual sensitivity is 360 degrees around and 140 up.
    mouse.look_x += event.tfinger.dx * 3600;
    mouse.look_y += event.tfinger.dy * 1400;
  } else if (event.type == SDL_MOUSEWHEEL) {
    mouse.wheel += event.wheel.preciseY;
    wheel_rest_ += std::clamp(event.wheel.preciseY, -100.0F, 100.0F);
    while (std::abs(wheel_rest_) >= 1) {
      Switch& notch = keys_[key_of(wheel_rest_ > 0 ? MouseKey::wheel_up : MouseKey::wheel_down)];
      notch.set(true);
      notch.set(false);
      wheel_rest_ -= std::copysign(1.0F, wheel_rest_);
    }
  } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
    const bool down = event.type == SDL_MOUSEBUTTONDOWN;
    mouse.finger = event.button.which == SDL_TOUCH_MOUSEID;
    if (event.button.button >= SDL_BUTTON_LEFT && event.button.button <= SDL_BUTTON_X2 && !mouse.finger)
      keys_[key_of(static_cast<MouseKey>(event.button.button - SDL_BUTTON_LEFT))].set(down);
    if (event.button.button == SDL_BUTTON_RIGHT) mouse.right_down = down;
    if (event.button.button != SDL_BUTTON_LEFT) return;
    mouse.left_down = down;
    mouse.clicked = mouse.clicked || down;
  }
}

void Devices::plug(int device_index) {
  if (accepted_ == Pads::virtual_only && SDL_JoystickIsVirtual(device_index) == SDL_FALSE) return;
  const SDL_JoystickID instance = SDL_JoystickGetDeviceInstanceID(device_index);
  if (find_pad(instance) != nullptr) return;
  Pad pad{.instance = instance};
  pad.controller.reset(SDL_GameControllerOpen(device_index));
  if (!pad.controller) return;
  pad.identity = identity_of(pad.controller.get());
  pad.path = text_or_empty(SDL_GameControllerPath(pad.controller.get()));

  // Among absent pads that look alike, the one that had this device path is the likeliest.
  Pad* returning = nullptr;
  for (Pad& known : pads_) {
    if (known.controller || known.identity != pad.identity) continue;
    if (returning == nullptr || known.path == pad.path) returning = &known;
  }
  (returning != nullptr ? *returning : pads_.emplace_back()) = std::move(pad);
}

Devices::Pad* Devices::find_pad(std::int32_t instance) {
  const auto found =
      std::ranges::find_if(pads_, [&](const Pad& pad) { return pad.controller && pad.instance == instance; });
  return found == pads_.end() ? nullptr : &*found;
}

}  // namespace tickhall::detail
