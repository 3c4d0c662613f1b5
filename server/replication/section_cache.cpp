#include "replication/section_cache.hpp"

#include "codec/datagram.hpp"

namespace tickhall::detail::codec {

void SectionCache::start(const FrameData& frame) {
  frame_ = &frame;
  for (const Entry& entry : entries_) first_entries_[entry.key.block] = no_entry;
  first_entries_.resize(frame.block_count, no_entry);
  entries_.clear();
  out_.clear();
}

SectionCache::Section SectionCache::get(const SectionKey& key, const NamedBaselines& named) {
  for (std::uint32_t i = first_entries_[key.block]; i != no_entry; i = entries_[i].next) {
    if (entries_[i].key == key) return {&out_.bytes()[entries_[i].offset], entries_[i].bits};
  }
  const std::size_t start = out_.bits();
  out_.put_natural(key.age);
  if (key.age != 0) out_.put_natural(key.spacing);
  if (key.spacing != 0) out_.put_natural(key.reach);
  write_block(out_, *frame_->schema, *frame_->blocks()[key.block], rows_of_node(key.node),
              BlockBaselines::of(key, named), Disclosure::public_only);
  const std::size_t bits = out_.bits() - start;
  out_.align();
  const auto index = static_cast<std::uint32_t>(entries_.size());
  entries_.push_back({key, start / 8, bits, std::exchange(first_entries_[key.block], index)});
  return {&out_.bytes()[start / 8], bits};
}

}  // namespace tickhall::detail::codec
