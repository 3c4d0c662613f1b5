// Collects a room's descriptors and assets from the pieces in which they come.
#pragma once

#include <optional>

#include "frame/frame_schema.hpp"
#include "protocol/messages.hpp"

namespace tickhall::detail {

/// A whole and checked download.
struct MatchContent {
  Digest hash{};
  SharedSchema schema;
  Bytes assets;
  std::vector<Descriptor> commands;
};

class Download {
 public:
  explicit Download(const Welcome& welcome);

  /// Memory grows with what has arrived, never with what the server announced.
  Status add(ByteView piece);
  /// The message that keeps the server sending, when one is due.
  std::optional<Progress> take_progress();
  bool whole() const { return bytes_.size() == size_; }
  Result<MatchContent> finish() &&;

 private:
  std::size_t descriptors_size_;
  std::size_t size_;
  Digest hash_;
  Bytes bytes_;
  std::size_t confirmed_ = 0;
};

}  // namespace tickhall::detail
