// Carries stored components over to the layout that this build has, matching fields by name.
#pragma once

#include <string>
#include <vector>

#include "schema/descriptor.hpp"

namespace tickhall::detail {

class Converter {
 public:
  /// Both must outlive it.
  Converter(const Descriptor& from, const Descriptor& to);

  /// `to` starts as the default, and keeps that in new fields. Numbers change type, saturating; enum values go by
  /// name; strings and arrays are cut to fit. Any bytes in `from` give a valid component.
  void convert(const std::byte* from, std::byte* to) const;

  /// The stored fields that have no place any more.
  const std::vector<std::string>& dropped() const { return dropped_; }

 private:
  struct Pair {
    const Field* from;
    const Field* to;
  };

  std::vector<Pair> pairs_;
  std::vector<std::string> dropped_;
};

}  // namespace tickhall::detail
