// Any text gives a one-line error, or steps that are safe to play.
#include <array>
#include <cmath>
#include <string>

#include <tickhall/bytes.hpp>

#include "base/text.hpp"
#include "input/pad_script.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tickhall::detail;
  // High bytes stand for whole words, so that short inputs get past the first checks.
  constexpr std::array words{"\n0 0 plug\n", "\n1 0 ", "unplug",   "a ",         "leftx ",    "lefttrigger ",
                             "\u2212",       "1",      "\n1 key ", "\n1 mouse ", "\n1 type ", "move "};
  std::string text;
  for (const std::uint8_t byte : tickhall::ByteView(data, size)) {
    text += byte >= 0x80 && byte < 0xC0 ? words[byte % words.size()] : std::string(1, static_cast<char>(byte));
  }
  const auto steps = parse_pad_script(text);
  if (!steps) {
    invariant(is_printable(steps.error().message), "an error is one printable line");
    return 0;
  }
  for (const PadStep& step : *steps) {
    invariant(step.pad >= 0 && step.pad < max_script_pads && std::abs(step.value) <= (step.is_for_pad() ? 1 : 1e5F),
              "steps are in range");
  }
  return 0;
}
