// Finds the system that causes a known fault, by looking after each one as the match is played again.
#pragma once

#include <map>

#include "faults/checks.hpp"

namespace tickhall::detail {

class Blame {
 public:
  /// The match must outlive it.
  Blame(const Simulation& match, Fault fault) : match_(match), checks_(match), fault_(std::move(fault)) {}

  /// As Examiner::Onlooker.
  void look(Simulation& stepped, std::string_view system);
  /// The fault with its system, if that was found. A NaN is traced to the field that had it first.
  const Fault& verdict() const { return fault_; }

 private:
  void count_spawns(std::string_view system);
  void compare_with_twin(Simulation& stepped, std::string_view system);

  const Simulation& match_;
  Checks checks_;
  Fault fault_;

  bool broken_ = false;
  /// Of the match, after each system.
  std::map<std::string, std::uint64_t, std::less<>> hashes_;
  const Table* growing_ = nullptr;
  std::size_t tables_seen_ = 0;
  std::uint32_t size_ = 0;
  std::map<std::string, std::int64_t> gains_;
};

}  // namespace tickhall::detail
