// SDL virtual controllers, and the playing of a pad script on them, which so takes the same path as real pads.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <SDL_joystick.h>

#include <tickhall/error.hpp>

#include "input/devices.hpp"
#include "input/pad_script.hpp"

namespace tickhall::detail {

/// Plugged in for as long as it exists, which must be within the life of Devices.
class VirtualPad {
 public:
  /// Pads with the same name look like the same make.
  static Result<std::unique_ptr<VirtualPad>> plug(const std::string& name);
  ~VirtualPad();
  VirtualPad(const VirtualPad&) = delete;
  VirtualPad& operator=(const VirtualPad&) = delete;

  /// Takes a step of the kind button, stick or trigger. SDL notices it at the next pump.
  void apply(const PadStep& step);

  /// The speeds last asked of the heavy and the light motor.
  const std::array<std::uint16_t, 2>& motors() const { return motors_; }

 private:
  VirtualPad() = default;

  SDL_Joystick* joystick_ = nullptr;
  std::array<std::uint16_t, 2> motors_{};
};

class ScriptedPads {
 public:
  ScriptedPads(Devices& devices, std::vector<PadStep> steps);

  /// Takes every step that is due by `seconds` and has not been taken yet.
  Status play_until(double seconds);
  /// A step from outside the script, whatever its time. One for a pad that is not plugged in does nothing.
  Status take(const PadStep& step);

  /// Null unless it is plugged in.
  const VirtualPad* pad(int number) const { return pads_.at(number).get(); }

 private:
  void work_desk(const PadStep& step);

  Devices& devices_;
  std::array<int, 2> mouse_{};
  std::vector<PadStep> steps_;
  std::size_t next_ = 0;
  std::array<std::unique_ptr<VirtualPad>, max_script_pads> pads_;
};

}  // namespace tickhall::detail
