// When systems run, what they are told, and what the world reports about them.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <tickhall/ecs/kind.hpp>
#include <tickhall/random.hpp>
#include <tickhall/tick.hpp>

namespace tickhall {

enum class Phase : std::uint8_t { input, movement, physics, scoring, presentation };

struct SystemOptions {
  std::vector<std::string> after;   ///< Names of systems that must run first.
  std::vector<std::string> before;  ///< Names of systems that must wait for this one.
  std::uint32_t every = 1;          ///< It runs in the ticks whose number is a multiple of this.
};

/// A system parameter that says what is special about this run.
struct SystemRun {
  /// The system is new or was resumed: every matching entity is Added, and nothing is Removed.
  bool afresh = false;
  /// The world was loaded or is about to be recorded: discard what state components and resources hold of the
  /// simulation, and make it anew from the other components. Nothing is Added again for this.
  bool rebuild = false;
};

/// A system parameter, taken as `const Time&`.
struct Time {
  static constexpr Kind tickhall_kind = Kind::resource;

  Tick tick;               ///< The one being computed, or last computed.
  int rate = 60;           ///< Ticks a second.
  float step = 1.0F / 60;  ///< Seconds a tick.

  /// That many seconds in ticks, rounded.
  constexpr std::uint32_t ticks(float seconds) const {
    return seconds > 0 ? (static_cast<std::uint32_t>(seconds * static_cast<float>(2 * rate)) + 1) / 2 : 0;
  }
};

/// A system parameter, taken as `Random&`: the world's generator, which is saved with it.
struct Random : Rng {
  static constexpr Kind tickhall_kind = Kind::resource;
};

struct SystemAccess {
  std::string type;
  bool writes = false;

  friend bool operator==(const SystemAccess&, const SystemAccess&) = default;
};

struct SystemInfo {
  std::string name;
  Phase phase = Phase::input;
  std::vector<SystemAccess> access;
  bool paused = false;
  std::uint64_t runs = 0;
  std::chrono::nanoseconds last_time{};
  std::chrono::nanoseconds total_time{};
};

}  // namespace tickhall
