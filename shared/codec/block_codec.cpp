#include "codec/block_codec.hpp"

#include "codec/numbers.hpp"

namespace tickhall::detail::codec {
namespace {

std::span<const Ref<Strip>> strips_of(const Block* block) {
  return block != nullptr ? block->strips() : std::span<const Ref<Strip>>();
}

const Strip* strip_of(const Block* block, TypeIndex type) { return block != nullptr ? block->find(type) : nullptr; }

Mask disclosed_rows(const Block* block, const Mask& range, Disclosure disclosure) {
  if (block == nullptr) return {};
  return (block->rows() & range) - (disclosure == Disclosure::everything ? Mask{} : block->restricted);
}

void add_older(Rows& rows, const BlockBaselines& baselines, Disclosure disclosure) {
  if (baselines.older == nullptr) return;
  const auto also_in = [&](const Block* block, const Mask& among) {
    return same_entities(*baselines.newer, *block, disclosed_rows(block, among, disclosure));
  };
  rows.with_older = also_in(baselines.older, rows.with_newer);
  rows.ratios[0] = baselines.ratio;
  if (baselines.oldest == nullptr) return;
  rows.with_oldest = also_in(baselines.oldest, rows.with_older);
  rows.long_ratio = baselines.long_ratio;
  rows.fresh = baselines.fresh;
}

/// Who has gone and who has come since the newer baseline, which had the rows `before`.
void write_roster(BitWriter& out, const Block& block, const Mask& range, const Block* newer, const Mask& before,
                  const Rows& rows) {
  const Mask gone = before - rows.with_newer;
  const Mask fresh = rows.present - rows.with_newer;
  out.put_flag((gone | fresh).any());
  if ((gone | fresh).none()) return;
  write_set(out, gone, before);
  write_set(out, gone.any() ? same_entities(block, *newer, gone) : Mask{}, gone);
  write_set(out, fresh, range - rows.with_newer);
  if (fresh.none()) return;
  LaneBuffer scratch;
  const Selection selection(block.rows(), fresh);
  write_integers(out, selection.gather(block.roster->lane(0), scratch.data()), selection.size());
}

Ref<Strip> read_roster(const Decoding& decoding, const Mask& range, const Block* newer, Rows& rows, Mask& hidden) {
  const Ref<Strip> old = newer != nullptr ? newer->roster : Ref<Strip>();
  rows.with_newer = rows_of(old.get()) & range;
  Mask fresh;
  if (decoding.in.take_flag()) {
    const Mask gone = read_set(decoding.in, rows.with_newer);
    hidden = read_set(decoding.in, gone);
    rows.with_newer -= gone;
    fresh = read_set(decoding.in, range - rows.with_newer);
  }
  rows.present = rows.with_newer | fresh;
  Ref<Strip> generations;
  if (fresh.any()) {
    generations = make_strip(decoding.pool, 0, 1, fresh);
    read_integers(decoding.in, generations.edit().lane(0), generations->count);
  }
  return join_strips(decoding.pool, old, rows.with_newer, generations, fresh);
}

}  // namespace

BlockBaselines BlockBaselines::of(const BaselineAges& ages, const NamedBaselines& named) {
  const std::size_t usable = ages.usable();
  if (usable < 2) return {.newer = named[0]};
  if (usable < 3) return {named[0], named[1], ratio_of(ages.age, ages.spacing)};
  return {named[0],
          named[1],
          ratio_of(ages.age, ages.spacing),
          named[2],
          ratio_of(ages.age, ages.spacing + ages.reach),
          ages.age <= fresh_age};
}

void write_block(BitWriter& out, const FrameSchema& schema, const Block& block, const Mask& range,
                 const BlockBaselines& baselines, Disclosure disclosure) {
  const bool everything = disclosure == Disclosure::everything;
  Rows rows;
  rows.present = disclosed_rows(&block, range, disclosure);
  rows.turning = block.turning;
  const Mask before = disclosed_rows(baselines.newer, range, disclosure);
  if (baselines.newer != nullptr) rows.with_newer = same_entities(block, *baselines.newer, rows.present & before);
  add_older(rows, baselines, disclosure);
  write_roster(out, block, range, baselines.newer, before, rows);

  StripWriter writer(out, schema, rows);
  each_pair(block.strips(), strips_of(baselines.newer), [&](const Ref<Strip>& strip, const Ref<Strip>& newer) {
    const TypeIndex type = (strip ? strip : newer)->type;
    if (type >= schema.size() || (!everything && schema[type].audience != Audience::everyone)) return;
    writer.write(type, strip.get(), {newer.get(), strip_of(baselines.older, type), strip_of(baselines.oldest, type)});
  });
  writer.finish();
}

DecodedBlock BlockReader::read(const Decoding& decoding, const Mask& range, const BlockBaselines& baselines) {
  DecodedBlock decoded;
  if (!decoding.afford(sizeof(Block))) return decoded;
  Rows rows;
  Ref<Strip> roster = read_roster(decoding, range, baselines.newer, rows, decoded.hidden);
  add_older(rows, baselines, Disclosure::everything);

  strips_.clear();
  std::span<const Ref<Strip>> unread = strips_of(baselines.newer);
  const auto carry_over_before = [&](std::size_t type) {
    for (; !unread.empty() && unread.front()->type < type; unread = unread.subspan(1)) {
      const Ref<Strip>& old = unread.front();
      const Mask kept = old->rows & rows.with_newer;
      if (kept.none() || (kept != old->rows && !decoding.afford(old->bytes()))) continue;
      strips_.push_back(join_strips(decoding.pool, old, kept, {}, {}));
    }
  };
  StripReader reader(decoding, rows);
  while (const std::optional<TypeIndex> type = reader.next()) {
    carry_over_before(*type);
    const bool had = !unread.empty() && unread.front()->type == *type;
    Ref<Strip> strip = reader.read(*type, {had ? unread.front().get() : nullptr, strip_of(baselines.older, *type),
                                           strip_of(baselines.oldest, *type)});
    if (strip) strips_.push_back(std::move(strip));
    if (had) unread = unread.subspan(1);
  }
  carry_over_before(decoding.schema.size());
  if (!decoding.in.failed()) decoded.block = make_block(decoding.pool, std::move(roster), strips_);
  return decoded;
}

}  // namespace tickhall::detail::codec
