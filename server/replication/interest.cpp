#include "replication/interest.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tickhall::detail::codec {
namespace {

/// Entities this near an avatar count double under a budget.
constexpr float near_metres = 8;
constexpr float largest_radius = 1e12F;

/// One component of one slot, if both are there.
class SlotValue {
 public:
  SlotValue(const FrameData& frame, std::optional<TypeIndex> type, std::uint32_t slot) {
    const Block* block = type ? frame.block_holding(slot) : nullptr;
    const Strip* strip = block != nullptr ? block->find(*type) : nullptr;
    if (strip == nullptr || !strip->rows.test(slot % block_rows)) return;
    lanes_ = strip->at(slot % block_rows);
    stride_ = strip->count;
  }

  explicit operator bool() const { return lanes_ != nullptr; }
  Lane operator[](std::size_t lane) const { return lanes_ != nullptr ? lanes_[lane * stride_] : 0; }
  float steps(std::size_t lane) const { return static_cast<float>((*this)[lane]); }

  /// A float that has no precision. NaN gives 0.
  float exact(std::size_t lane) const {
    const auto value = std::bit_cast<float>((*this)[lane]);
    return std::isnan(value) ? 0 : std::clamp(value, -largest_radius, largest_radius);
  }

 private:
  const Lane* lanes_ = nullptr;
  std::size_t stride_ = 0;
};

Entity entity_from_lanes(Lane index, Lane generation) {
  return Entity::from(static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(generation));
}

template <class Range, class Value>
bool includes(const Range& range, const Value& value) {
  return std::ranges::find(range, value) != range.end();
}

void sort_uniquely(std::vector<std::uint32_t>& slots) {
  std::ranges::sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
}

}  // namespace

Interest::Interest(const FrameSchema& schema)
    : schema_(schema),
      position_(placed_type(schema)),
      viewer_(schema.find_local("Viewer")),
      spectator_view_(schema.find_local("SpectatorView")),
      owner_(schema.find_local("Owner")),
      team_(schema.find_local("Team")),
      priority_(schema.find_local("Priority")) {
  if (position_ && schema[*position_].leaves[0].field.precision == 0) position_.reset();
  if (position_) steps_per_metre_ = static_cast<float>(1 / schema[*position_].leaves[0].field.precision);
  for (const Descriptor* type : schema.descriptors()) {
    const auto subject =
        std::ranges::find(type->leaves, FieldType::entity, [](const Leaf& leaf) { return leaf.field.type; });
    subject_lanes_.push_back(subject != type->leaves.end() ? std::optional(subject->first_lane) : std::nullopt);
  }
}

void Interest::start(const FrameData& frame) { frame_ = &frame; }

void Interest::locate(Viewpoint& viewpoint) const {
  viewpoint.teams.clear();
  viewpoint.spheres.clear();
  for (const Entity avatar : viewpoint.avatars) {
    if (!frame_->holds(avatar)) continue;
    if (const Lane team = team_of(*frame_, avatar.index()); team != 0) viewpoint.teams.push_back(team);
    const SlotValue at(*frame_, position_, avatar.index());
    const float radius = SlotValue(*frame_, viewer_, avatar.index()).exact(0);
    viewpoint.spheres.push_back({{at.steps(0), at.steps(1), at.steps(2)}, radius * steps_per_metre_});
  }
  if (viewpoint.spheres.empty()) {
    const SlotValue view(*frame_, spectator_view_, 0);
    const auto steps = [&](std::size_t lane) { return view.exact(lane) * steps_per_metre_; };
    viewpoint.spheres.push_back({{steps(0), steps(1), steps(2)}, steps(3)});
  }
  viewpoint.limited = std::ranges::all_of(viewpoint.spheres, [](const Sphere& sphere) { return sphere.radius > 0; });
}

Entity Interest::owner_of(const FrameData& frame, std::uint32_t slot) const {
  const SlotValue owner(frame, owner_, slot);
  return entity_from_lanes(owner[0], owner[1]);
}

Lane Interest::team_of(const FrameData& frame, std::uint32_t slot) const {
  if (const SlotValue team(frame, team_, slot); team) return team[0];
  const Entity owner = owner_of(frame, slot);
  return frame.holds(owner) ? SlotValue(frame, team_, owner.index())[0] : 0;
}

/// Leaves distance aside.
Access Interest::access(const FrameData& frame, const Viewpoint& viewpoint, std::uint32_t slot) const {
  const Block& block = *frame.blocks()[slot / block_rows];
  const std::uint32_t row = slot % block_rows;
  if (!viewpoint.avatars.empty() && slot != 0) {
    const Entity owner = owner_of(frame, slot);
    if (includes(viewpoint.avatars, entity_at(slot, block.generation(row))) ||
        (owner && includes(viewpoint.avatars, owner))) {
      return Access::owner;
    }
    const bool owner_only = block.restricted.test(row) && !block.shown_to_team.test(row);
    if (!owner_only && !viewpoint.teams.empty() && includes(viewpoint.teams, team_of(frame, slot))) return Access::team;
  }
  return block.restricted.test(row) ? Access::none : Access::everyone;
}

bool Interest::within(const FrameData& frame, const Sphere& sphere, std::uint32_t slot) const {
  const SlotValue at(frame, position_, slot);
  return !at || frame.blocks()[slot / block_rows]->anywhere.test(slot % block_rows) ||
         sphere.holds(at.steps(0), at.steps(1), at.steps(2));
}

void Interest::index_claims() {
  if (claims_as_of_ == frame_->claims_changed_at) return;
  claims_as_of_ = frame_->claims_changed_at;
  owner_claims_.clear();
  team_claims_.clear();
  has_secrets_.clear();
  std::uint32_t first = 0;
  for (const Ref<Block>& block : frame_->blocks()) {
    rows_of(owner_ ? block->find(*owner_) : nullptr).each([&](std::uint32_t row) {
      owner_claims_.push_back({owner_of(*frame_, first + row).id, first + row});
    });
    has_secrets_.push_back(block->for_owner.any() ? 1 : 0);
    block->for_team.each([&](std::uint32_t row) {
      team_claims_.push_back({static_cast<std::uint64_t>(team_of(*frame_, first + row)), first + row});
    });
    first += block_rows;
  }
  std::ranges::sort(owner_claims_);
  std::ranges::sort(team_claims_);
}

/// Appends the client's avatars and what they own to `slots`.
void Interest::add_owned(const Viewpoint& viewpoint, std::vector<std::uint32_t>& slots) const {
  for (const Entity avatar : viewpoint.avatars) {
    if (!frame_->holds(avatar)) continue;
    slots.push_back(avatar.index());
    for (const Claim& claim : std::ranges::equal_range(owner_claims_, avatar.id, {}, &Claim::holder)) {
      slots.push_back(claim.slot);
    }
  }
}

std::span<const Wanted> Interest::list_private(const Viewpoint& viewpoint, Listing& listing) const {
  std::vector<std::uint32_t>& slots = listing.slots;
  std::vector<Wanted>& wanted = listing.wanted;
  slots.clear();
  add_owned(viewpoint, slots);
  for (const Lane team : viewpoint.teams) {
    const auto holder = static_cast<std::uint64_t>(team);
    for (const Claim& claim : std::ranges::equal_range(team_claims_, holder, {}, &Claim::holder)) {
      slots.push_back(claim.slot);
    }
  }
  sort_uniquely(slots);
  wanted.clear();
  for (const std::uint32_t slot : slots) {
    if (!frame_->blocks()[slot / block_rows]->for_owner.test(slot % block_rows)) continue;
    if (const Access level = access(*frame_, viewpoint, slot); level > Access::everyone)
      wanted.push_back({slot, level});
  }
  return wanted;
}

std::span<const Wanted> Interest::list_visible(const Viewpoint& viewpoint, Listing& listing) const {
  std::vector<Wanted>& wanted = listing.wanted;
  if (viewpoint.limited) {
    neighbourhood_.sift(viewpoint.spheres, wanted);
    listing.slots.clear();
    add_owned(viewpoint, listing.slots);
    std::erase_if(listing.slots,
                  [&](std::uint32_t slot) { return std::ranges::binary_search(wanted, slot, {}, &Wanted::slot); });
    sort_uniquely(listing.slots);
    for (const std::uint32_t slot : listing.slots) wanted.push_back({slot});
    if (!listing.slots.empty()) std::ranges::sort(wanted, {}, &Wanted::slot);
  } else {
    wanted.clear();
    for (std::uint32_t block = 0; block < frame_->block_count; ++block) {
      frame_->blocks()[block]->rows().each([&](std::uint32_t row) { wanted.push_back({block * block_rows + row}); });
    }
  }
  for (Wanted& entity : wanted) {
    const std::uint32_t block = entity.slot / block_rows;
    if (has_secrets_[block] != 0 && frame_->blocks()[block]->for_owner.test(entity.slot % block_rows))
      entity.access = access(*frame_, viewpoint, entity.slot);
  }
  std::erase_if(wanted, [](const Wanted& entity) { return entity.access == Access::none; });
  return wanted;
}

bool Interest::may_hear(const Viewpoint& viewpoint, const Record& event, const FrameData* previous) const {
  const TypeIndex type = event.parts().front().type;
  const Audience audience = schema_[type].audience;
  const std::optional<std::uint32_t> lane = subject_lanes_[type];
  const Entity subject = lane ? entity_from_lanes(event.lanes()[*lane], event.lanes()[*lane + 1]) : Entity{};
  const FrameData* frame = frame_->holds(subject) ? frame_ : previous;
  if (frame == nullptr || !frame->holds(subject)) return audience == Audience::everyone;
  const Access level = access(*frame, viewpoint, subject.index());
  const auto reaches = [&](const Sphere& sphere) { return within(*frame, sphere, subject.index()); };
  return admits(level, audience) &&
         (level == Access::owner || !viewpoint.limited || std::ranges::any_of(viewpoint.spheres, reaches));
}

float Interest::weight(const Viewpoint& viewpoint, std::uint32_t slot) const {
  const SlotValue priority(*frame_, priority_, slot);
  const float weight = priority ? std::clamp(priority.exact(0), 1.0F / 16, 256.0F) : 1;
  const auto close = [&](const Sphere& sphere) {
    return within(*frame_, {sphere.centre, near_metres * steps_per_metre_}, slot);
  };
  return !viewpoint.avatars.empty() && std::ranges::any_of(viewpoint.spheres, close) ? 2 * weight : weight;
}

}  // namespace tickhall::detail::codec
