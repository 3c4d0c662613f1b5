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
      priority_(schema.find_local("Priority")),
      attached_(schema.find("Attached")) {
  if (position_ && schema[*position_].leaves[0].field.precision == 0) position_.reset();
  if (position_) steps_per_metre_ = static_cast<float>(1 / schema[*position_].leaves[0].field.precision);
}

void Interest::start(const FrameData& frame) { frame_ = &frame; }

void Interest::locate(Viewpoint& viewpoint) const {
  viewpoint.teams.clear();
  viewpoint.spheres.clear();
  for (const Entity avatar : viewpoint.avatars) {
    if (!frame_->holds(avatar)) continue;
    if (const Lane team = team_of(avatar.index()); team != 0) viewpoint.teams.push_back(team);
    const SlotValue at(*frame_, position_, avatar.index());
    const float radius = SlotValue(*frame_, viewer_, avatar.index()).exact(0);
    viewpoint.spheres.push_back({{at.steps(0), at.steps(1), at.steps(2)}, radius * steps_per_metre_});
  }
  if (viewpoint.spheres.empty()) {
    const SlotValue view(*frame_, spectator_view_, 0);
    const auto steps = [&](std::size_t lane) { return view.exact(lane) * steps_per_metre_; };
    viewpoint.spheres.push_back({{steps(0), steps(1), steps(2)}, steps(3)});
  }
  viewpoint.outer_spheres = viewpoint.spheres;
  for (Sphere& sphere : viewpoint.outer_spheres) sphere.radius *= leaving_radius;
  viewpoint.limited = std::ranges::all_of(viewpoint.spheres, [](const Sphere& sphere) { return sphere.radius > 0; });
}

Entity Interest::owner_of(std::uint32_t slot) const {
  const SlotValue owner(*frame_, owner_, slot);
  return entity_from_lanes(owner[0], owner[1]);
}

Entity Interest::parent_of(std::uint32_t slot) const {
  const SlotValue attached(*frame_, attached_, slot);
  return entity_from_lanes(attached[0], attached[1]);
}

Lane Interest::team_of(std::uint32_t slot) const {
  if (const SlotValue team(*frame_, team_, slot); team) return team[0];
  const Entity owner = owner_of(slot);
  return frame_->holds(owner) ? SlotValue(*frame_, team_, owner.index())[0] : 0;
}

bool Interest::owns(const Viewpoint& viewpoint, std::uint32_t slot) const {
  if (viewpoint.avatars.empty() || slot == 0) return false;
  const Entity entity = entity_at(slot, frame_->blocks()[slot / block_rows]->generation(slot % block_rows));
  const Entity owner = owner_of(slot);
  return includes(viewpoint.avatars, entity) || (owner && includes(viewpoint.avatars, owner));
}

/// Leaves distance and parents aside.
Access Interest::own_access(const Viewpoint& viewpoint, std::uint32_t slot) const {
  if (owns(viewpoint, slot)) return Access::owner;
  const Block& block = *frame_->blocks()[slot / block_rows];
  const std::uint32_t row = slot % block_rows;
  const bool owner_only = block.hidden_itself.test(row) && !block.shown_to_team.test(row);
  if (slot != 0 && !owner_only && !viewpoint.teams.empty() && includes(viewpoint.teams, team_of(slot)))
    return Access::team;
  return block.hidden_itself.test(row) ? Access::none : Access::everyone;
}

/// Leaves distance aside.
Access Interest::access(const Viewpoint& viewpoint, std::uint32_t slot) const {
  const Access own = own_access(viewpoint, slot);
  Access level = own;
  for (int link = 0; link < max_veiling_links && level != Access::none && level != Access::owner; ++link) {
    if (!frame_->blocks()[slot / block_rows]->veiled.test(slot % block_rows)) break;
    const Entity parent = parent_of(slot);
    slot = parent.index();
    level = frame_->holds(parent) ? own_access(viewpoint, slot) : Access::none;
  }
  return level == Access::none ? level : own;
}

bool Interest::within(const Sphere& sphere, std::uint32_t slot) const {
  const SlotValue at(*frame_, position_, slot);
  return !at || frame_->blocks()[slot / block_rows]->anywhere.test(slot % block_rows) ||
         sphere.holds(at.steps(0), at.steps(1), at.steps(2));
}

/// Whoever may see a veiled entity has a claim to one of those that it is attached to.
void Interest::claim_through_parents(std::uint32_t slot) {
  Entity parent = parent_of(slot);
  for (int link = 0; link < max_veiling_links && frame_->holds(parent); ++link, parent = parent_of(parent.index())) {
    parent_claims_.push_back({parent.id, slot});
    if (const Entity owner = owner_of(parent.index())) parent_claims_.push_back({owner.id, slot});
    if (const Lane team = team_of(parent.index())) team_claims_.push_back({static_cast<std::uint64_t>(team), slot});
  }
}

void Interest::index_claims() {
  if (claims_as_of_ == frame_->claims_changed_at) return;
  claims_as_of_ = frame_->claims_changed_at;
  owner_claims_.clear();
  team_claims_.clear();
  parent_claims_.clear();
  has_secrets_.clear();
  attached_rows_.clear();
  std::uint32_t first = 0;
  for (const Ref<Block>& block : frame_->blocks()) {
    rows_of(owner_ ? block->find(*owner_) : nullptr).each([&](std::uint32_t row) {
      owner_claims_.push_back({owner_of(first + row).id, first + row});
    });
    has_secrets_.push_back(block->for_owner.any() ? 1 : 0);
    block->for_team.each([&](std::uint32_t row) {
      team_claims_.push_back({static_cast<std::uint64_t>(team_of(first + row)), first + row});
    });
    block->veiled.each([&](std::uint32_t row) { claim_through_parents(first + row); });
    if (const Strip* attached = attached_ ? block->find(*attached_) : nullptr) {
      attached_rows_.resize(frame_->block_count);
      attached_rows_[first / block_rows] = attached->rows - block->anywhere;
    }
    first += block_rows;
  }
  std::ranges::sort(owner_claims_);
  std::ranges::sort(team_claims_);
  std::ranges::sort(parent_claims_);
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
  for (const Entity avatar : viewpoint.avatars) {
    for (const Claim& claim : std::ranges::equal_range(parent_claims_, avatar.id, {}, &Claim::holder)) {
      slots.push_back(claim.slot);
    }
  }
  for (const Lane team : viewpoint.teams) {
    const auto holder = static_cast<std::uint64_t>(team);
    for (const Claim& claim : std::ranges::equal_range(team_claims_, holder, {}, &Claim::holder)) {
      slots.push_back(claim.slot);
    }
  }
  sort_uniquely(slots);
  wanted.clear();
  for (const std::uint32_t slot : slots) {
    const Block& block = *frame_->blocks()[slot / block_rows];
    if (!block.for_owner.test(slot % block_rows)) continue;
    const Access shared = block.restricted.test(slot % block_rows) ? Access::none : Access::everyone;
    if (const Access level = access(viewpoint, slot); level > shared) wanted.push_back({slot, level});
  }
  return wanted;
}

void Interest::list_near(const Viewpoint& viewpoint, const IsListed& listed, Listing& listing) const {
  std::vector<Wanted>& wanted = listing.wanted;
  neighbourhood_.sift(viewpoint.outer_spheres, wanted);
  std::erase_if(wanted, [&](const Wanted& entity) {
    const auto holds = [&at = entity.seen.place.lanes](const Sphere& sphere) {
      return sphere.holds(static_cast<float>(at[0]), static_cast<float>(at[1]), static_cast<float>(at[2]));
    };
    return entity.seen.place.present && std::ranges::none_of(viewpoint.spheres, holds) && !listed(entity.slot);
  });
  listing.slots.clear();
  add_owned(viewpoint, listing.slots);
  std::erase_if(listing.slots,
                [&](std::uint32_t slot) { return std::ranges::binary_search(wanted, slot, {}, &Wanted::slot); });
  sort_uniquely(listing.slots);
  for (const std::uint32_t slot : listing.slots) wanted.push_back({slot});
  if (!listing.slots.empty()) std::ranges::sort(wanted, {}, &Wanted::slot);
}

/// Takes the access from what is attached to something out of sight, or to what ended there.
void Interest::drop_strays(const Viewpoint& viewpoint, const IsListed& listed, std::vector<Wanted>& wanted) const {
  for (Wanted& entity : wanted) {
    std::uint32_t slot = entity.slot;
    for (int link = 0; link < max_veiling_links && attached_rows_[slot / block_rows].test(slot % block_rows); ++link) {
      const Entity parent = parent_of(slot);
      if (!parent || owns(viewpoint, slot)) break;
      if (!frame_->holds(parent)) {
        if (!listed(slot) && !SlotValue(*frame_, position_, slot)) entity.access = Access::none;
        break;
      }
      slot = parent.index();
      if (std::ranges::binary_search(wanted, slot, {}, &Wanted::slot)) continue;
      entity.access = Access::none;
      break;
    }
  }
}

std::span<const Wanted> Interest::list_visible(const Viewpoint& viewpoint, const IsListed& listed,
                                               Listing& listing) const {
  std::vector<Wanted>& wanted = listing.wanted;
  if (viewpoint.limited) {
    list_near(viewpoint, listed, listing);
  } else {
    wanted.clear();
    for (std::uint32_t block = 0; block < frame_->block_count; ++block) {
      frame_->blocks()[block]->rows().each([&](std::uint32_t row) { wanted.push_back({block * block_rows + row}); });
    }
  }
  for (Wanted& entity : wanted) {
    const std::uint32_t block = entity.slot / block_rows;
    if (has_secrets_[block] != 0 && frame_->blocks()[block]->for_owner.test(entity.slot % block_rows))
      entity.access = access(viewpoint, entity.slot);
  }
  if (viewpoint.limited && !attached_rows_.empty()) drop_strays(viewpoint, listed, wanted);
  std::erase_if(wanted, [](const Wanted& entity) { return entity.access == Access::none; });
  return wanted;
}

bool Interest::may_hear(const Viewpoint& viewpoint, const IsListed& listed, const Record& event,
                        std::span<const Subjects::Entry> subject) const {
  const auto level_of = [&](const Standing& one) {
    if (includes(viewpoint.avatars, one.entity) || (one.owner && includes(viewpoint.avatars, one.owner)))
      return Access::owner;
    if (one.shown_to != Audience::owner && includes(viewpoint.teams, Lane{one.team})) return Access::team;
    return one.shown_to == Audience::everyone ? Access::everyone : Access::none;
  };
  const auto in_sight = [&](const Standing& one) {
    const auto holds = [&](const Sphere& sphere) {
      const auto steps = [&](std::size_t axis) { return std::round(one.place[axis] * steps_per_metre_); };
      return sphere.holds(steps(0), steps(1), steps(2));
    };
    return std::ranges::any_of(viewpoint.spheres, holds) ||
           (std::ranges::any_of(viewpoint.outer_spheres, holds) && listed(one.entity.index()));
  };

  const Access level = subject.empty() ? Access::everyone : level_of(subject.front().standing);
  if (!admits(level, schema_[event.parts().front().type].audience)) return false;
  bool distance_counts = viewpoint.limited && position_;
  for (const auto& [index, one] : subject) {
    const Access link = level_of(one);
    if (link == Access::owner || link == Access::none) return link == Access::owner;
    distance_counts = distance_counts && !one.at_any_distance;
    if (distance_counts && one.placed && !in_sight(one)) return false;
  }
  return true;
}

float Interest::weight(const Viewpoint& viewpoint, std::uint32_t slot) const {
  const SlotValue priority(*frame_, priority_, slot);
  const float weight = priority ? std::clamp(priority.exact(0), 1.0F / 16, 256.0F) : 1;
  const auto close = [&](const Sphere& sphere) {
    return within({sphere.centre, near_metres * steps_per_metre_}, slot);
  };
  return !viewpoint.avatars.empty() && std::ranges::any_of(viewpoint.spheres, close) ? 2 * weight : weight;
}

}  // namespace tickhall::detail::codec
