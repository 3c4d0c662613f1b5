// Pad scripts: timed changes to gamepads, one to a line, as `SECONDS PAD CONTROL [VALUE]`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include <tickhall/error.hpp>

namespace tickhall::detail {

inline constexpr int max_script_pads = 16;
inline constexpr std::size_t max_script_bytes = 16 * 1024 * 1024;

struct PadStep {
  enum class Kind : std::uint8_t { plug, unplug, button, stick, trigger };

  double seconds = 0;
  int pad = 0;
  Kind kind = Kind::plug;
  int control = 0;  ///< SDL's number for the button or axis.
  float value = 0;
  int line = 0;
};

/// The steps in order of time, and for equal times in the file's order. An error names the line.
Result<std::vector<PadStep>> parse_pad_script(std::string_view text);

Result<std::vector<PadStep>> read_pad_script(const std::filesystem::path& path);

}  // namespace tickhall::detail
