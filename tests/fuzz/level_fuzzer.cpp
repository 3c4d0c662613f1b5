// Loads levels into waves, and plays the first ticks of those that are accepted. An input is a level's text as it
// is, or, so that an empty corpus reaches past the JSON syntax, a list of edits to a valid level.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include <fuzzer/FuzzedDataProvider.h>

#include "base/text.hpp"
#include "game/simulation.hpp"
#include "games/waves/waves.hpp"

namespace {

using namespace tickhall;

// clang-format off
constexpr std::array level_pieces{
    R"({"version": 1, "name": )", R"("Fuzz")",
    R"(, "cell_size": )", "1.5",
    R"(, "data": ["1111111", "17 6 4x", )", R"("1 38 9")",
    R"(], "signs": {"x": )", R"("new")",
    R"(}, "prefabs": {)", R"("new")",
    R"(: {"extends": )", R"("crate")",
    ", ", R"("Body")",
    ": {", R"("mass")",
    ": ", "2",
    R"(}}, "hero": {)", R"("Weapon")",
    ": ", R"({"barrels": 2})",
    "}}}"};

constexpr std::array replacements{
    "null", "0", "-1", "255", "1e30", "true", "{}", "[1, 2, 3]", R"("hero")", R"("enemy")", R"("generator")",
    R"("turret")", R"("spawner")", R"("shot")", R"("floor")", R"("new")", R"("Body")", R"("Health")", R"("Enemy")",
    R"("Weapon")", R"("Topping")", R"("Turret")", R"("Hero")", R"("Npc")", R"("Position")", R"("most")", R"("size")",
    R"("prefab")", R"("level")", R"("speed")", R"("1939 \u00a07")"};
// clang-format on

std::string edited_level(FuzzedDataProvider& input) {
  std::array<std::string, level_pieces.size()> pieces;
  std::ranges::copy(level_pieces, pieces.begin());
  while (input.remaining_bytes() > 0) {
    // The odd pieces are values.
    std::string& piece = pieces[2 * input.ConsumeIntegralInRange<std::size_t>(0, pieces.size() / 2 - 1) + 1];
    piece = input.ConsumeBool() ? input.PickValueInArray(replacements) : input.ConsumeRandomLengthString(64);
  }
  std::string text;
  for (const std::string& piece : pieces) text += piece;
  return text;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  const std::string text = input.ConsumeBool() ? input.ConsumeRemainingBytesAsString() : edited_level(input);
  auto simulation = detail::Simulation::create(
      waves::definition, {.options = {{"autostart", "true"}}, .level = LevelFile{"fuzz.json", text}, .tick_rate = 4});
  if (!simulation) {
    const std::string& message = simulation.error().message;
    if (!message.starts_with("fuzz.json:") && !message.starts_with("prefabs.json:")) std::abort();
    if (!detail::is_printable(message)) std::abort();
    return 0;
  }
  try {
    for (int tick = 0; tick < 32; ++tick) (*simulation)->step({});
  } catch (const UsageError&) {
    // Physics names an impossible body, and the room ends.
    return 0;
  }
  return 0;
}
