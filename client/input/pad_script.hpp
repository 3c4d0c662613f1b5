// Pad scripts: timed changes to gamepads, the keyboard and the mouse, one to a line. docs/client.md has their form.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <tickhall/error.hpp>

namespace tickhall::detail {

inline constexpr int max_script_pads = 16;
inline constexpr std::size_t max_script_bytes = 16 * 1024 * 1024;

struct PadStep {
  enum class Kind : std::uint8_t {
    plug,
    unplug,
    button,
    stick,
    trigger,
    key,
    mouse_move,
    mouse_at,
    mouse_button,
    wheel,
    type
  };

  double seconds = 0;
  int pad = 0;
  Kind kind = Kind::plug;
  int control = 0;  ///< SDL's number for the button, axis or key.
  float value = 0;
  int line = 0;
  float second_value = 0;  ///< The mouse's y.
  std::string text;

  bool is_for_pad() const { return kind < Kind::key; }
};

/// The steps in order of time, and for equal times in the file's order. An error names the line.
Result<std::vector<PadStep>> parse_pad_script(std::string_view text);

Result<std::vector<PadStep>> read_pad_script(const std::filesystem::path& path);

}  // namespace tickhall::detail
