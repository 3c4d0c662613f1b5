#include "codec/acknowledgement.hpp"

#include <algorithm>

namespace tickhall::detail::codec {
namespace {

constexpr std::size_t ranges_remembered = 512;

/// The server has given up on messages this far back, so ranges need not reach further.
constexpr Sequence acknowledgement_reach = 1 << 14;

}  // namespace

std::optional<Acknowledgement> read_acknowledgement(ByteView bytes, Sequence newest_sent) {
  BitReader in(bytes);
  Acknowledgement result;
  Sequence last = unwrap_near(in.take(32), newest_sent);
  if (last > newest_sent) return std::nullopt;
  if (in.take_flag()) result.undecodable = unwrap_near(in.take(32), newest_sent);
  while (result.range_count < Acknowledgement::max_ranges) {
    const Sequence first = last - in.take_natural();
    result.ranges[result.range_count++] = {first, last};
    if (!in.take_flag()) break;
    last = first - 2 - in.take_natural();
  }
  if (in.failed() || in.remaining() >= 8 || result.undecodable > newest_sent) return std::nullopt;
  return result;
}

bool ReceivedMessages::is_new(Sequence sequence) const {
  const auto range = std::ranges::lower_bound(ranges_, sequence, {}, &SequenceRange::last);
  return sequence >= floor_ && (range == ranges_.end() || sequence < range->first);
}

void ReceivedMessages::add(Sequence sequence) {
  ++count_;
  const auto after = std::ranges::lower_bound(ranges_, sequence, {}, &SequenceRange::last);
  const bool joins_before = after != ranges_.begin() && after[-1].last + 1 == sequence;
  const bool joins_after = after != ranges_.end() && after->first - 1 == sequence;
  if (joins_before && joins_after) {
    after[-1].last = after->last;
    ranges_.erase(after);
  } else if (joins_before) {
    after[-1].last = sequence;
  } else if (joins_after) {
    after->first = sequence;
  } else {
    ranges_.insert(after, {sequence, sequence});
  }
  if (ranges_.size() < 2 * ranges_remembered) return;
  ranges_.erase(ranges_.begin(), ranges_.end() - ranges_remembered);
  floor_ = ranges_.front().first;
}

void ReceivedMessages::write(BitWriter& out, std::size_t max_bytes) const {
  if (ranges_.empty()) return;
  out.put(static_cast<std::uint32_t>(newest()), 32);
  // The request is repeated until enough has arrived since to show that the server is past it.
  const bool undecodable = undecodable_ != 0 && undecodable_ + acknowledgement_reach > newest();
  out.put_flag(undecodable);
  if (undecodable) out.put(static_cast<std::uint32_t>(undecodable_), 32);
  constexpr std::size_t longest_range_bytes = 6;
  const Sequence horizon = newest() - acknowledgement_reach;
  for (auto range = ranges_.rbegin();; ++range) {
    out.put_natural(static_cast<std::uint32_t>(range->last - std::max(range->first, horizon)));
    const auto next = range + 1;
    const bool more = next != ranges_.rend() && next->last >= horizon &&
                      static_cast<std::size_t>(next - ranges_.rbegin()) < Acknowledgement::max_ranges &&
                      out.bytes().size() + longest_range_bytes < max_bytes;
    out.put_flag(more);
    if (!more) return;
    out.put_natural(static_cast<std::uint32_t>(range->first - next->last - 2));
  }
}

}  // namespace tickhall::detail::codec
