// Turns SDL's events from pads, keyboard and mouse into one InputFrame a frame.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <tickhall/error.hpp>

#include "base/clock.hpp"
#include "input/input_frame.hpp"

union SDL_Event;

namespace tickhall::detail {

class Devices {
 public:
  /// A headless client takes `virtual_only`, so that a pad on the desk cannot disturb a scripted run.
  enum class Pads { all, virtual_only };

  /// Starts SDL's controller subsystem, which needs no display. `mappings` is the text of a gamecontrollerdb.txt.
  static Result<std::unique_ptr<Devices>> open(Pads pads, std::string_view mappings = {});
  ~Devices();
  Devices(const Devices&) = delete;
  Devices& operator=(const Devices&) = delete;

  /// Takes in what SDL has queued. Call it as often as needed between frames.
  void pump();

  /// Takes an event as if SDL had queued it.
  void handle(const SDL_Event& event);

  void type(std::string_view text) { frame_.typed += text; }

  /// Pumps, and ends the frame. A button changes at most once a frame, so a quicker tap is spread over two.
  InputFrame next_frame();

  /// Strengths from 0 to 1 for the heavy and the light motor. Does nothing for a device without them.
  void rumble(DeviceId device, float low, float high, Duration length);

 private:
  /// A button whose changes are handed out one at a time.
  struct Switch {
    bool physical = false;
    bool shown = false;
    std::uint8_t waiting = 0;

    void set(bool down);
    /// Shows the next change, and says whether that was a press.
    bool advance();
  };
  struct Pad;

  explicit Devices(Pads pads);
  void handle_key(const SDL_Event& event);
  void handle_mouse(const SDL_Event& event);
  void plug(int device_index);
  Pad* find_pad(std::int32_t instance);

  Pads accepted_;
  std::vector<Pad> pads_;  ///< Every pad seen so far; pad `i` has the id `i + 1`.
  std::array<Switch, SDL_NUM_SCANCODES> keys_{};
  InputFrame frame_;
  float wheel_rest_ = 0;  ///< The part of a notch that has not yet pressed a key.
};

}  // namespace tickhall::detail
