#include "replication/block_channel.hpp"

#include <algorithm>

namespace tickhall::detail::codec {
namespace {

/// A join goes out at this many bits a snapshot, so that it does not overflow socket buffers.
constexpr std::size_t join_bits_per_snapshot = std::size_t{32} * 1024 * 8;

/// Smaller blocks without a baseline are repeated in every snapshot, so that new entities move from the start.
constexpr std::size_t repeated_bits = std::size_t{400} * 8;

/// The kind, the block's number, the node and the flags, at their longest.
constexpr std::size_t block_header_bits = item_bits + 22 + 15 + 2;

/// The ticks between baselines. A coarser grid costs bytes, but more clients share each encoding and both sides keep
/// fewer versions.
std::uint32_t baseline_grid(const FrameData& frame, std::size_t clients) {
  return frame.changing_rows > 262'144 ? 16 : frame.changing_rows * clients > 32'768 ? 4 : 1;
}

/// Baselines too close together magnify rounding noise, and ones too far apart miss changes of course. Things that
/// turn are mostly bodies that collide, for which the second matters more.
std::int64_t wanted_spacing(std::int64_t age, bool turning, bool three) {
  return turning ? 2 : std::clamp<std::int64_t>(age, three ? 1 : 3, 16);
}

/// Things that turn also get a third baseline, this many ticks before the newer. That brings in the pose coder, which
/// saves about a seventh of their bytes for a few times the work, so a very busy world goes without.
constexpr std::int64_t wanted_long_spacing = 8;
constexpr std::uint32_t most_rows_for_poses = 16'384;
/// Other things get one that is as far before the older as that is before the newer, and so can be continued in a
/// curve.
constexpr std::uint32_t most_rows_for_curves = 4096;

}  // namespace

struct BlockChannel::Pass {
  const FrameData& frame;
  SectionCache& cache;
  Outgoing& out;
  std::uint32_t grid = 1;
  bool follows = false;
  std::size_t join_bits = 0;
  Mask kept;                   ///< Rows of the current block that went with a baseline, to be kept.
  std::size_t block_bits = 0;  ///< Of the current block, with baselines.
};

void BlockChannel::write(const FrameData& frame, std::size_t clients, SectionCache& cache, Outgoing& out) {
  if (states_.empty()) blocks_to_join_ = frame.block_count;
  states_.resize(frame.block_count);
  Pass pass{frame, cache, out, baseline_grid(frame, clients)};
  // The first snapshot in a step of the grid is the one that is kept, so it is no follower.
  const bool in_same_step = pass.grid == 1 || written_at_.value / pass.grid == frame.tick.value / pass.grid;
  const bool steady = out.link().steady();
  followed_ = pass.follows = steady && !followed_ && in_same_step;
  written_at_ = frame.tick;
  const std::uint32_t first = std::exchange(first_block_, 0);
  bool stopped = false;
  demand_ = 0;
  for (std::uint32_t step = 0; step < frame.block_count; ++step) {
    const std::uint32_t index = first + step - (first + step >= frame.block_count ? frame.block_count : 0);
    State& state = states_[index];
    if (current_rows(state, *frame.blocks()[index]) == Mask::all()) continue;
    if (!stopped) {
      if (out.now() >= state.offer_expires) state.offered = {};
      pass.block_bits = 0;
      pass.kept = {};
      stopped = !write_node(pass, index, 1);
      if (steady && !pass.follows && pass.kept == Mask::all() && state.versions.back().tick < frame.tick)
        state.versions.push_back({frame.tick, {}, frame.blocks()[index], in_flight_.back().sequence});
      if (stopped) first_block_ = index;
      state.usual_bits = stopped ? std::max(state.usual_bits, pass.block_bits) : pass.block_bits;
    }
    demand_ += state.usual_bits;
  }
}

BlockChannel::Choice BlockChannel::choose_baselines(const Pass& pass, std::uint32_t index, std::uint32_t node) const {
  const FrameData& frame = pass.frame;
  const State& state = states_[index];
  const Mask rows = rows_of_node(node);
  const bool turning = frame.blocks()[index]->turning;
  const std::size_t wanted = frame.changing_rows <= (turning ? most_rows_for_poses : most_rows_for_curves) ? 3 : 2;
  Choice choice{.key = {{}, index, node}, .under_way = state.offered};
  SectionKey& key = choice.key;
  // Each baseline moves back through the versions until it is far enough from the newer.
  std::size_t next = 0;
  for (auto version = state.versions.rbegin(); version != state.versions.rend() && next < wanted; ++version) {
    if (version->tick >= frame.tick) continue;
    choice.under_way |= version->rows;
    if (!version->rows.covers(rows)) {
      if (!pass.follows || version->hoped < pass.out.link().oldest_sequence() || version->tick < state.floor) continue;
      choice.leans = true;
    }
    choice.named[next] = version->block.get();
    const auto back = static_cast<std::uint32_t>(frame.tick - version->tick);
    if (next == 0) {
      key.age = back;
      ++next;
    } else if (next == 1) {
      key.spacing = back - key.age;
      if (key.spacing >= wanted_spacing(key.age, turning, wanted == 3)) ++next;
    } else {
      key.reach = back - key.age - key.spacing;
      if (turning ? key.spacing + key.reach >= wanted_long_spacing : key.reach >= std::max(key.spacing, 4U)) ++next;
    }
  }
  return choice;
}

bool BlockChannel::write_node(Pass& pass, std::uint32_t index, std::uint32_t node) {
  State& state = states_[index];
  const Tick tick = pass.frame.tick;
  const Mask rows = rows_of_node(node);
  if (current_rows(state, *pass.frame.blocks()[index]).covers(rows)) return true;
  const auto write_halves = [&] { return write_node(pass, index, 2 * node) && write_node(pass, index, 2 * node + 1); };

  const Choice choice = choose_baselines(pass, index, node);
  const auto& [key, named, leans, under_way] = choice;
  const Block* const newer = named[0];
  if (newer == nullptr && state.offered.covers(rows)) return true;
  if (newer == nullptr && (under_way & rows).any()) return node >= block_rows || write_halves();
  if (newer == nullptr && pass.join_bits >= join_bits_per_snapshot) return true;

  const SectionCache::Section section = pass.cache.get(key, named);
  const std::size_t bits = block_header_bits + section.bits;
  if (bits > pass.out.full_room() && node < block_rows) return write_halves();
  if (newer != nullptr) pass.block_bits += bits;
  if (!pass.out.fit(bits)) return false;

  // A slow client would otherwise hold a version for each tick of its round trip.
  if (!leans) state.grid = std::max(pass.grid, std::bit_floor(std::min(key.age, 128U) / 8));
  const bool due = state.kept_at == tick || state.kept_at.value / state.grid != tick.value / state.grid;
  const bool keep = leans ? state.grid == 1 : newer == nullptr || due;
  if (keep && newer != nullptr) pass.kept |= rows;
  BitWriter& body = pass.out.add(Item::block);
  body.put_natural(index);
  body.put_natural(node - 1);
  body.put_flag(keep);
  body.put_flag(leans);
  body.append(section.bytes, section.bits);
  note_sent(pass, choice, keep, bits);
  return true;
}

void BlockChannel::note_sent(Pass& pass, const Choice& choice, bool keep, std::size_t bits) {
  const SectionKey& key = choice.key;
  State& state = states_[key.block];
  const Ref<Block>& block = pass.frame.blocks()[key.block];
  in_flight_.push_back({pass.out.sequence(), key.block, key.node, block->changed_at, keep ? block : Ref<Block>()});
  if (keep) state.kept_at = pass.frame.tick;
  const Mask rows = rows_of_node(key.node);
  if (key.age == 0) {
    pass.join_bits += bits;
    if (bits <= repeated_bits && key.node == 1) return;
    if (state.offered.none()) state.offer_expires = pass.out.now() + pass.out.patience();
    state.offered |= rows;
    return;
  }
  if (choice.leans) return;
  // On reading this, the client drops the versions before the oldest that it names.
  const Tick oldest = pass.frame.tick - key.age - key.spacing - key.reach;
  state.floor = std::max(state.floor, oldest);
  if (state.versions.front().tick >= oldest) return;
  for (Version& version : state.versions) {
    if (version.tick < oldest) version.rows -= rows;
  }
  std::erase_if(state.versions, [&](const Version& version) { return version.tick < oldest && version.rows.none(); });
}

void BlockChannel::write_unchanged(const FrameData& frame, Outgoing& out) const {
  const auto unchanged = [&](std::uint32_t index) {
    return index < states_.size() && current_rows(states_[index], *frame.blocks()[index]) == Mask::all();
  };
  for (std::uint32_t first = 0; first < states_.size(); ++first) {
    std::uint32_t end = first;
    while (unchanged(end)) ++end;
    if (end != first) out.add_unchanged(Item::unchanged_blocks, first, end - first);
    first = end;
  }
}

void BlockChannel::acknowledge(Sequence sequence, Tick tick) {
  in_flight_.each_in(sequence, [&](Sent& sent) {
    State& state = states_[sent.block];
    const Mask rows = rows_of_node(sent.node);
    if (sent.changed_at > state.current_as_of) state.current = {};
    state.current_as_of = std::max(state.current_as_of, sent.changed_at);
    if (sent.changed_at == state.current_as_of) state.current |= rows;

    state.offered -= rows;
    const bool was_joined = state.joined == Mask::all();
    state.joined |= rows;
    if (!was_joined && state.joined == Mask::all() && sent.block < blocks_to_join_) ++joined_blocks_;

    if (!sent.kept || tick < state.floor) return;
    const auto at = std::ranges::lower_bound(state.versions, tick, {}, &Version::tick);
    if (at != state.versions.end() && at->tick == tick) {
      at->rows |= rows;
    } else {
      state.versions.insert(at, {tick, rows, std::move(sent.kept)});
    }
  });
}

bool BlockChannel::has_brought(const FrameData& frame, Entity entity) const {
  const std::uint32_t index = entity.index() / block_rows;
  const std::uint32_t row = entity.index() % block_rows;
  if (index >= states_.size()) return false;
  const auto shows = [&](const Block& block) {
    return block.has(row) && !block.restricted.test(row) && entity_at(entity.index(), block.generation(row)) == entity;
  };
  const State& state = states_[index];
  if (current_rows(state, *frame.blocks()[index]).test(row)) return shows(*frame.blocks()[index]);
  const auto newest = std::find_if(state.versions.rbegin(), state.versions.rend(),
                                   [&](const Version& version) { return version.rows.test(row); });
  return newest != state.versions.rend() && shows(*newest->block);
}

void BlockChannel::prefetch_versions() const {
  for (const State& state : std::span(states_).first(std::min<std::size_t>(states_.size(), 8)))
    prefetch_all(state.versions.data(), state.versions.size());
}

void BlockChannel::reset() { *this = {}; }

}  // namespace tickhall::detail::codec
