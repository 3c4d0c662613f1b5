#include "room/profile_desk.hpp"

#include <algorithm>
#include <utility>

#include <tickhall/identity.hpp>

#include "game/simulation.hpp"
#include "protocol/secrets.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {
namespace {

using LeaseState = ProfileLease::State;

Ending moved_elsewhere() { return {EndReason::replaced, "this player has joined another room"}; }

std::string json_of(const NativeType& type, const std::byte* value) {
  std::string json;
  append_json(json, *type.descriptor, value);
  return json;
}

/// As this build would write it, so that an untouched profile is never taken for a changed one.
std::string as_read(const NativeType& type, std::string_view stored) {
  std::vector<std::byte> value = default_value(*type.info);
  read_json_leniently(stored, *type.descriptor, value.data());
  return json_of(type, value.data());
}

}  // namespace

ProfileDesk::ProfileDesk(const Simulation& simulation, ProfileStore* store, std::vector<HeldProfile> restored)
    : simulation_(simulation),
      store_(simulation.profile_types().empty() ? nullptr : store),
      game_(simulation.definition().name) {
  if (store_ == nullptr) return;
  for (HeldProfile& one : restored) {
    if (!one.lease) {
      evictions_.push_back({one.profile.seat, moved_elsewhere()});
      continue;
    }
    Held& held = held_[one.profile.player_id];
    static_cast<HeldProfile&>(held) = std::move(one);
    held.begun = true;
    held.values.resize(simulation_.profile_types().size());
  }
}

void ProfileDesk::read_avatar(Held& held) const {
  const Entity avatar = simulation_.avatar(held.profile.seat);
  if (const Player* player = avatar ? simulation_.world().get<Player>(avatar) : nullptr;
      player != nullptr && player->name.view() != held.profile.name) {
    held.profile.name = player->name.view();
    held.changed = held.renamed = true;
  }
  for (std::size_t index = 0; avatar && index < held.values.size(); ++index) {
    const NativeType& type = simulation_.profile_types()[index];
    const std::byte* value = storage_of(simulation_.world()).get(avatar, type.id);
    if (value == nullptr || std::ranges::equal(held.values[index], std::span(value, type.info->size))) continue;
    held.values[index].assign(value, value + type.info->size);
    held.changed = true;
  }
}

void ProfileDesk::update_profile(Held& held) const {
  if (!std::exchange(held.changed, false)) return;
  bool differs = std::exchange(held.renamed, false) && !held.profile.parts.empty();
  for (std::size_t index = 0; index < held.values.size(); ++index) {
    if (held.values[index].empty()) continue;
    const NativeType& type = simulation_.profile_types()[index];
    const auto stored = held.profile.parts.find(type.descriptor->name);
    std::string json = json_of(type, held.values[index].data());
    if (json == as_read(type, stored != held.profile.parts.end() ? stored->second : "")) continue;
    held.profile.parts[type.descriptor->name] = std::move(json);
    differs = true;
  }
  if (!differs) return;
  ++held.profile.revision;
  held.profile.stamp = static_cast<std::int64_t>(random_number());
}

std::vector<ProfileDesk::Eviction> ProfileDesk::begin_tick() {
  for (auto entry = held_.begin(); entry != held_.end();) {
    Held& held = entry->second;
    read_avatar(held);
    const bool erased = held.lease->state == LeaseState::erased;
    const bool seated = held.profile.seat != SeatId::none;
    if (seated && (erased || held.lease->wanted)) {
      evictions_.push_back({held.profile.seat, erased ? Ending{EndReason::kicked, "this player's profile was deleted"}
                                                      : moved_elsewhere()});
    }
    // Whoever has asked for it gets their seat first, if only for a tick, so that two rooms cannot both wait for ever.
    const bool unused = !seated && !std::exchange(held.asked, false);
    if (unused) update_profile(held);
    const bool done = erased || (unused && held.profile.revision <= held.lease->stored_revision);
    entry = done ? held_.erase(entry) : std::next(entry);
  }
  return std::exchange(evictions_, {});
}

Result<bool> ProfileDesk::ready_for(const std::string& id) {
  if (store_ == nullptr || id.empty()) return true;
  auto entry = held_.find(id);
  if (entry == held_.end()) {
    std::shared_ptr<ProfileLease> lease = store_->lease(game_, id);
    if (!lease) return false;
    entry = held_.emplace(id, Held{{std::move(lease)}}).first;
  }
  Held& held = entry->second;
  held.asked = true;
  const LeaseState state = held.lease->state;
  if (state == LeaseState::unreadable) return Error{"this player's profile cannot be read"};
  if (state != LeaseState::ready) return false;
  if (!std::exchange(held.begun, true)) {
    held.profile = held.lease->loaded;
    held.values.resize(simulation_.profile_types().size());
  }
  return true;
}

void ProfileDesk::attach(const std::string& id, SeatId seat, std::vector<OutsideEvent>& events) {
  const auto entry = held_.find(id);
  if (entry == held_.end()) return;
  Held& held = entry->second;
  update_profile(held);
  const bool same_seat = std::exchange(held.profile.seat, seat) == seat;
  // The newest to ask has it. A room that still waits asks again.
  if (!same_seat) held.lease->wanted = false;
  for (std::size_t index = 0; index < held.values.size(); ++index) {
    if (same_seat && !held.values[index].empty()) continue;
    const std::string& component = simulation_.profile_types()[index].descriptor->name;
    const auto stored = held.profile.parts.find(component);
    events.push_back({.kind = OutsideEvent::Kind::profile,
                      .seat = seat,
                      .text = component,
                      .data = stored != held.profile.parts.end() ? stored->second : "{}"});
  }
}

void ProfileDesk::end_tick(std::vector<OutsideEvent>& events) {
  if (store_ == nullptr) return;
  for (const OutsideEvent& event : events) {
    if (event.kind != OutsideEvent::Kind::leave) continue;
    for (auto& [id, held] : held_) {
      if (held.profile.seat == event.seat) held.profile.seat = SeatId::none;
    }
  }
  add_rankings(events);
}

void ProfileDesk::add_rankings(std::vector<OutsideEvent>& events) {
  const World& world = simulation_.world();
  std::erase_if(ranked_, [&](const auto& entry) { return !world.has<Ranking>(entry.first); });
  world.each<const Ranking>([&](Entity entity, const Ranking& ranking) {
    // A ranking from a save may name what the game no longer has.
    const NativeType* type = find_by_name(simulation_.profile_types(), ranking.component);
    if (type == nullptr) return;
    const auto leaf = std::ranges::find(type->descriptor->leaves, ranking.field.view(), &Leaf::path);
    if (leaf == type->descriptor->leaves.end()) return;
    const int count = std::min<int>(ranking.count, decltype(Ranking::places)::capacity());
    std::shared_ptr<const std::string> places =
        store_->best({game_, type->descriptor->name, leaf->path, count, ranking.lowest_first});
    if (!places || std::exchange(ranked_[entity], places) == places) return;
    events.push_back({.kind = OutsideEvent::Kind::ranking, .text = std::to_string(entity.id), .data = *places});
  });
}

std::vector<HeldProfile> ProfileDesk::snapshot() {
  std::vector<HeldProfile> all;
  for (auto& [id, held] : held_) {
    if (!held.begun || held.lease->state == LeaseState::erased) continue;
    read_avatar(held);
    update_profile(held);
    held.snapshot_revision = held.profile.revision;
    all.push_back({held.lease, held.profile});
  }
  return all;
}

bool ProfileDesk::wants_snapshot() const {
  const auto seated = [](const auto& entry) { return entry.second.profile.seat != SeatId::none; };
  return std::ranges::any_of(held_, [&](const auto& entry) {
    const Held& held = entry.second;
    const bool unsaved =
        held.profile.revision > std::max<std::int64_t>(held.snapshot_revision, held.lease->stored_revision);
    return !seated(entry) && unsaved && (held.lease->wanted || std::ranges::none_of(held_, seated));
  });
}

}  // namespace tickhall::detail
