// The descriptors and assets that each client needs before its first snapshot, and their paced delivery.
#pragma once

#include <cstddef>
#include <optional>

#include "protocol/messages.hpp"

namespace tickhall::detail {

class RoomContent {
 public:
  static Result<RoomContent> create(ByteView descriptors, ByteView assets);

  ByteView bytes() const { return bytes_; }
  ByteView descriptors() const { return bytes().first(descriptors_size_); }
  ByteView assets() const { return bytes().subspan(descriptors_size_); }
  const Digest& hash() const { return hash_; }

 private:
  Bytes bytes_;
  std::size_t descriptors_size_ = 0;
  Digest hash_{};
};

/// How far one client's copy has got.
class Upload {
 public:
  /// Nothing to send.
  Upload() = default;
  /// `content` must outlive the upload. A budget of 0 is no limit.
  Upload(ByteView content, int budget_kilobits, int tick_rate);

  /// Earns one tick's share of the budget.
  void tick();
  /// The next piece, if the budget and the window have room for one.
  std::optional<ContentPiece> next();
  Status confirm(Progress progress);
  bool all_sent() const { return sent_ == content_.size(); }

 private:
  ByteView content_;
  std::size_t bytes_per_tick_ = 0;
  std::size_t credit_ = 0;
  std::size_t sent_ = 0;
  std::size_t confirmed_ = 0;
};

}  // namespace tickhall::detail
