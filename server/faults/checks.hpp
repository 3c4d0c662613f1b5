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
  /// Whether that rule is broken now, or that field not a number.
  bool finds(const Fault& fault) const;

 private:
  struct Number {
    const Leaf* leaf = nullptr;
    std::uint32_t offset = 0;
    bool wide = false;
  };
  struct Numeric {
    NativeType type;
    std::vector<Number> numbers;
  };

  /// `only`, if given, is the one field to look at.
  std::optional<Fault> find_nan(std::string_view only) const;

  const Simulation& simulation_;
  std::vector<Numeric> numerics_;
};

}  // namespace tickhall::detail
