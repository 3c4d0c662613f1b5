// Codes one event: its type, and then each of its lanes as a signed number. Events have no baselines.
#pragma once

#include <vector>

#include "codec/strip_codec.hpp"
#include "frame/record.hpp"

namespace tickhall::detail::codec {

void write_event(BitWriter& out, const Record& event);

class EventDecoder {
 public:
  /// Null if the reader failed.
  Ref<Record> read(const Decoding& decoding);

 private:
  std::vector<Lane> lanes_;
  RecordBuilder builder_;
};

}  // namespace tickhall::detail::codec
