// A way in which a match has gone wrong.
#pragma once

#include <array>
#include <optional>
#include <string>

#include <tickhall/ecs/entity.hpp>
#include <tickhall/tick.hpp>

namespace tickhall::detail {

struct Fault {
  enum class Kind : std::uint8_t { rule, nan, growth, thrown, crash, endless, rerun, resume };
  /// By Kind, for JSON and file names.
  static constexpr auto kind_names =
      std::to_array<std::string_view>({"rule", "nan", "growth", "throw", "crash", "endless", "rerun", "resume"});

  Kind kind = Kind::rule;
  /// The rule, the field, the components, or what was thrown.
  std::string subject;
  /// The values or counts, where they help.
  std::string detail;
  Tick tick;
  Entity entity;
  /// Absent if it is not known. Empty for what comes before the systems: seats, pads and commands.
  std::optional<std::string> system;

  std::string_view kind_name() const { return kind_names[static_cast<std::size_t>(kind)]; }
  /// Whether its tick never ends.
  bool fatal() const { return kind == Kind::thrown || kind == Kind::crash || kind == Kind::endless; }
  /// Equal for faults that are most likely the same bug.
  std::string signature() const;
  std::string headline() const;
  /// The tick, the entity and the system.
  std::string place() const;
};

}  // namespace tickhall::detail
