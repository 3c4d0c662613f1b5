// What a recording holds besides its frames. The layout is in schemas/recording.fbs.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include <tickhall/bytes.hpp>

#include "base/tick_input.hpp"
#include "parcels/catalogue.hpp"

namespace tickhall::detail {

inline constexpr std::uint32_t recording_version = 3;
inline constexpr std::uint32_t save_version = 3;

struct RecordingHeader {
  std::uint32_t version = recording_version;
  std::string game;
  std::string room;
  std::string build;         ///< Names the program that wrote it; only that one is sure to re-run it.
  std::int64_t started = 0;  ///< Seconds since 1970, UTC.
  int tick_rate = 60;
  std::uint64_t seed = 0;
  std::map<std::string, std::string> options;
  std::optional<std::string> level;
  std::string level_name;
  Bytes descriptors;                  ///< Of the replicated types, as encode_descriptors gives them.
  Bytes assets;                       ///< As Assets::pack gives them.
  Catalogue catalogue;                ///< What the game has loaded.
  std::vector<std::string> digested;  ///< As FieldDigests::keys gives them.
  bool arranged = false;              ///< It starts at tick 0, but not from the world that the set-up made.
};

struct RecordedStep {
  TickInput input;
  std::uint64_t hash = 0;  ///< Of the whole simulation after the step.
  Bytes digests;           ///< One for each of the header's `digested`, or none.
};

}  // namespace tickhall::detail
