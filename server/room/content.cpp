#include "room/content.hpp"

#include <algorithm>
#include <string>

namespace tickhall::detail {
namespace {

/// With smaller pieces, headers would take more than the share of the budget that is left for them.
constexpr std::size_t min_piece_size = 1000;
constexpr double content_share_of_budget = 0.75;

Error too_large(const std::string& what, std::size_t size, std::size_t limit) {
  return {"the game's " + what + " take " + std::to_string(size) + " bytes, and the limit is " + std::to_string(limit)};
}

}  // namespace

Result<RoomContent> RoomContent::create(ByteView descriptors, ByteView assets) {
  if (descriptors.size() > max_descriptors_size) {
    return too_large("component descriptors", descriptors.size(), max_descriptors_size);
  }
  if (assets.size() > max_assets_size) return too_large("assets", assets.size(), max_assets_size);
  RoomContent content;
  content.bytes_.reserve(descriptors.size() + assets.size());
  content.bytes_.assign(descriptors.begin(), descriptors.end());
  content.bytes_.insert(content.bytes_.end(), assets.begin(), assets.end());
  content.descriptors_size_ = descriptors.size();
  content.hash_ = digest_of(content.bytes_);
  return content;
}

Upload::Upload(ByteView content, int budget_kilobits, int tick_rate)
    : content_(content),
      bytes_per_tick_(budget_kilobits == 0
                          ? content_window
                          : static_cast<std::size_t>(budget_kilobits * 125.0 * content_share_of_budget / tick_rate)) {}

void Upload::tick() { credit_ = std::min(credit_, min_piece_size) + bytes_per_tick_; }

std::optional<ContentPiece> Upload::next() {
  const std::size_t left = content_.size() - sent_;
  const std::size_t size = std::min({left, credit_, max_content_piece_size, confirmed_ + content_window - sent_});
  if (size == 0 || size < std::min(left, min_piece_size)) return std::nullopt;
  const ByteView piece = content_.subspan(sent_, size);
  sent_ += size;
  credit_ -= size;
  return ContentPiece{Bytes(piece.begin(), piece.end())};
}

Status Upload::confirm(Progress progress) {
  if (progress.received <= confirmed_ || progress.received > sent_) return Error{"the progress is out of range"};
  confirmed_ = progress.received;
  return {};
}

}  // namespace tickhall::detail
