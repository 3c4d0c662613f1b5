// What must hold of a world between ticks: the game's rules, and that every number is one.
#pragma once

#include "faults/fault.hpp"
#include "game/simulation.hpp"

namespace tickhall::detail {

class Checks {
 public:
  explicit Checks(const Simulation& simulation);

  /// These let through what a rule throws.
  std::optional<Fault> first_fault() const;
  bool breaks(std::string_view rule) const;
  std::optional<Fault> find_nan() const;

 private:
  struct Number {
    const Leaf* leaf = nullptr;
    std::uint32_t offset = 0;
    bool wide = false;
  };
  struct Numeric {
    NativeType type;
    std::vector<Number> numbers;
    const Match* match = nullptr;  ///< Null for a singleton.
  };

  std::optional<Fault> find_nan(const Numeric& numeric, std::span<const Entity> entities,
                                const std::byte* values) const;

  const Simulation& simulation_;
  std::vector<Numeric> numerics_;
};

}  // namespace tickhall::detail
