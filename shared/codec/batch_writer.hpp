// Writes a batch of a client's own list, as list_codec.hpp lays it out.
#pragma once

#include <vector>

#include "codec/list_codec.hpp"

namespace tickhall::detail::codec {

class BatchWriter {
 public:
  /// One to 256 rows in order of slot.
  void write(BitWriter& out, const BatchColumns& batch);

 private:
  void find_changed_types(const BatchColumns& batch);
  /// Whether most rows turn, and so are likely to be bodies that collide.
  bool tumbles(const BatchColumns& batch) const;
  void mark_all_types(const Record& record);
  /// For two records that have the same components.
  void mark_different_types(const Record& value, const Record& baseline);

  std::vector<std::uint8_t> changed_;  ///< By type: whether some row differs from its newer baseline.
};

}  // namespace tickhall::detail::codec
