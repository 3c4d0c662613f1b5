#include "replication/outgoing.hpp"

#include <algorithm>

namespace tickhall::detail::codec {

bool Outgoing::begin(Link& link, std::size_t payload, Instant now, const Preamble& preamble) {
  settings_.max_payload = payload;
  link_ = &link;
  now_ = now;
  preamble_ = preamble;
  allowance_ = link.budget.allowance(now);
  bundle_.bytes.clear();
  ends_.clear();
  drain_backlog();
  start_message();
  preamble_bits_ = body_.bits();
  if (allowance_ < link.saving_for) allowance_ = 0;
  if (room() == 0) return false;
  link.saving_for = 0;
  return true;
}

std::span<const ByteView> Outgoing::finish(bool even_if_empty) {
  if (has_items_ || (even_if_empty && ends_.empty() && room() != 0)) end_message();
  bundle_.datagrams.clear();
  std::size_t start = 0;
  for (const std::size_t end : ends_) {
    bundle_.datagrams.emplace_back(&bundle_.bytes[start], end - start);
    start = end;
  }
  return bundle_.datagrams;
}

std::size_t Outgoing::room() const {
  const std::size_t limit = std::min(largest_datagram(), allowance_) * 8;
  const std::size_t used = (settings_.overhead + envelope_bytes) * 8 + body_.bits();
  return limit > used ? limit - used : 0;
}

std::size_t Outgoing::total_room() const {
  const std::size_t later = allowance_ - std::min(largest_datagram(), allowance_);
  const std::size_t rest = later % largest_datagram() * 8;
  const std::size_t fixed = largest_datagram() * 8 - full_room();
  return room() + later / largest_datagram() * full_room() + (rest > fixed ? rest - fixed : 0);
}

bool Outgoing::fit_if_spare(std::size_t bits) {
  if (bits > room()) flush();
  return bits <= room();
}

bool Outgoing::fit(std::size_t bits) {
  if (fit_if_spare(bits)) return true;
  if (bits / 8 > max_message_bytes)
    throw UsageError("an entity's replicated components take over 256 KiB: split it up");
  if (bits > full_room() && allowance_ >= largest_datagram()) return true;
  save_for(settings_.overhead + envelope_bytes + (preamble_bits_ + bits) / 8 + 1);
  return false;
}

void Outgoing::save_for(std::size_t bytes) {
  link_->saving_for = std::max(link_->saving_for, std::min(bytes, largest_datagram()));
}

BitWriter& Outgoing::add(Item kind) {
  has_items_ = true;
  body_.put(static_cast<std::uint64_t>(kind), item_bits);
  return body_;
}

void Outgoing::add_items(const BitWriter& items) {
  has_items_ = true;
  body_.append(items);
}

void Outgoing::add_unchanged(Item kind, std::uint32_t first, std::uint32_t count) {
  if (!fit_if_spare(unchanged_bits)) return;
  add(kind).put_natural(first);
  body_.put_natural(count);
}

void Outgoing::flush() {
  if (has_items_) end_message();
}

void Outgoing::start_message() {
  has_items_ = false;
  body_.clear();
  body_.put(preamble_.note.size(), 8);
  body_.append(preamble_.note.data(), preamble_.note.size() * 8);
  body_.put_flag(preamble_.complete);
  body_.put_flag(preamble_.no_blocks);
}

void Outgoing::end_message() {
  const ByteView body = body_.bytes();
  if (body.size() + envelope_bytes <= settings_.max_payload) {
    const auto wrapped = static_cast<std::uint32_t>(sequence());
    link_->note_sent(preamble_.tick, now_, emit({.tick = preamble_.tick, .sequence = wrapped, .body = body}));
  } else {
    link_->note_sent(preamble_.tick, now_, body.size());
    link_->backlog.body.assign(body.begin(), body.end());
    link_->backlog.tick = preamble_.tick;
    link_->backlog.next_part = 0;
    drain_backlog();
  }
  start_message();
}

void Outgoing::drain_backlog() {
  Link::Backlog& backlog = link_->backlog;
  if (backlog.body.empty()) return;
  const std::size_t part_size = settings_.max_payload - part_envelope_bytes;
  const auto parts = static_cast<std::uint16_t>((backlog.body.size() + part_size - 1) / part_size);
  for (; backlog.next_part < parts && allowance_ >= largest_datagram(); ++backlog.next_part) {
    const ByteView rest = ByteView(backlog.body).subspan(backlog.next_part * part_size);
    emit({backlog.tick, static_cast<std::uint32_t>(sequence() - 1), backlog.next_part, parts,
          rest.first(std::min(rest.size(), part_size))});
    if (backlog.tick != preamble_.tick) link_->note_continued(now_);
  }
  if (backlog.next_part == parts) return backlog.body.clear();
  allowance_ = 0;
}

/// Returns its size on the wire.
std::size_t Outgoing::emit(const Datagram& datagram) {
  const ByteView bytes = writer_.write(datagram);
  const std::size_t size = bytes.size() + settings_.overhead;
  invariant(bytes.size() <= settings_.max_payload && size <= allowance_, "a datagram fits its limit and the budget");
  bundle_.bytes.insert(bundle_.bytes.end(), bytes.begin(), bytes.end());
  ends_.push_back(bundle_.bytes.size());
  allowance_ -= size;
  link_->budget.spend(size);
  link_->datagrams_sent += 1;
  link_->bytes_sent += bytes.size();
  return size;
}

}  // namespace tickhall::detail::codec
