#include "capture/standings.hpp"

#include <algorithm>

#include <tickhall/components.hpp>
#include <tickhall/presentation.hpp>
#include <tickhall/replication.hpp>

#include "schema/native.hpp"

namespace tickhall::detail::codec {
namespace {

constexpr std::size_t first_graves = 256;

/// Asking the storage for an id would add the type to the world.
template <class T>
std::optional<TypeId> known_id(const Storage& storage) {
  const auto found = std::ranges::find(storage.types(), &type_info<T>(), &Storage::Type::info);
  if (found == storage.types().end()) return std::nullopt;
  return static_cast<TypeId>(found - storage.types().begin());
}

}  // namespace

Standings::Standings(Storage& storage)
    : storage_(storage),
      position_(known_id<Position>(storage)),
      owner_(known_id<Owner>(storage)),
      team_(known_id<Team>(storage)),
      visibility_(known_id<Visibility>(storage)),
      attached_(known_id<Attached>(storage)) {
  // A parent that ended before a restart may have been a secret.
  for (const std::unique_ptr<Table>& table : storage_.tables()) {
    if (!attached_ || !table->has(*attached_)) continue;
    for (const Entity child : table->entities) {
      const Entity parent = get<Attached>(child, attached_)->parent;
      if (!parent || storage_.alive(parent) || parent.index() >= storage_.slots().size()) continue;
      plots_.resize(storage_.slots().size());
      std::uint32_t& secrets_below = plots_[parent.index()].secrets_below;
      secrets_below = std::max(secrets_below, parent.generation() + 1);
      buried_secrets_ = true;
    }
  }
}

/// Without a Visibility, an entity is shown to the widest audience that has a component on it.
Audience Standings::audience_of(const Table& table) {
  while (table_audiences_.size() <= table.index) {
    std::array<bool, 3> with{};  // By Audience.
    for (const TypeId type : storage_.tables()[table_audiences_.size()]->types) {
      const Descriptor* descriptor = descriptor_of(*storage_.types()[type].info);
      if (descriptor != nullptr && descriptor->replicated) with[static_cast<std::size_t>(descriptor->audience)] = true;
    }
    const auto [everyone, owner, team] = with;
    table_audiences_.push_back(everyone ? Audience::everyone
                               : team   ? Audience::team
                               : owner  ? Audience::owner
                                        : Audience::everyone);
  }
  return table_audiences_[table.index];
}

Standing Standings::read(Entity entity) {
  Standing standing{.entity = entity, .shown_to = audience_of(*storage_.find(entity)->table)};
  if (const auto* visibility = get<Visibility>(entity, visibility_)) {
    standing.shown_to = static_cast<Audience>(visibility->to);
    standing.at_any_distance = visibility->at_any_distance;
  }
  if (const auto* position = get<Position>(entity, position_)) {
    standing.place = {position->x, position->y, position->z};
    standing.placed = true;
  }
  if (const auto* attached = get<Attached>(entity, attached_)) standing.parent = attached->parent;
  if (const auto* owner = get<Owner>(entity, owner_)) standing.owner = owner->avatar;
  if (const auto* team = get<Team>(entity, team_)) {
    standing.team = team->id;
  } else if (const auto* owners_team = get<Team>(standing.owner, team_)) {
    standing.team = owners_team->id;
  } else if (const Grave* owners_grave = find_grave(standing.owner)) {
    standing.team = owners_grave->standing.team;
  }
  return standing;
}

const Standings::Grave* Standings::find_grave(Entity entity) const {
  if (!entity || entity.index() >= plots_.size()) return nullptr;
  for (std::uint64_t number = plots_[entity.index()].newest; number >= oldest_;) {
    const Grave& found = graves_[number % graves_.size()];
    if (found.standing.entity.generation() <= entity.generation())
      return found.standing.entity == entity ? &found : nullptr;
    number = found.earlier;
  }
  return nullptr;
}

std::optional<Standing> Standings::of(Entity entity) {
  if (storage_.alive(entity)) return read(entity);
  if (const Grave* found = find_grave(entity)) return found->standing;
  if (entity.index() >= plots_.size() || entity.generation() >= plots_[entity.index()].secrets_below)
    return std::nullopt;
  return Standing{.entity = entity, .shown_to = Audience::owner};
}

void Standings::make_room() {
  if (next_ - oldest_ < graves_.size()) return;
  if (graves_.size() >= least_remembered && tick_ - grave(oldest_).dug > remembered_ticks) {
    const Standing& forgotten = grave(oldest_++).standing;
    // Whether its parent was a secret can no longer be told.
    if (forgotten.shown_to != Audience::everyone || (forgotten.parent && any_secrets()))
      plots_[forgotten.entity.index()].secrets_below = forgotten.entity.generation() + 1;
    return;
  }
  std::vector<Grave> wider(std::max(4 * graves_.size(), first_graves));
  for (std::uint64_t number = oldest_; number < next_; ++number) wider[number % wider.size()] = grave(number);
  graves_ = std::move(wider);
}

void Standings::destroying(Entity entity) {
  const Standing standing = read(entity);
  buried_secrets_ = buried_secrets_ || standing.shown_to != Audience::everyone;
  if (entity.index() >= plots_.size()) plots_.resize(storage_.slots().size());
  make_room();
  grave(next_) = {standing, tick_, std::exchange(plots_[entity.index()].newest, next_)};
  ++next_;
}

bool Standings::any_secrets() {
  return buried_secrets_ || std::ranges::any_of(storage_.tables(), [this](const std::unique_ptr<Table>& table) {
           return table->size() != 0 &&
                  ((visibility_ && table->has(*visibility_)) || audience_of(*table) != Audience::everyone);
         });
}

void Standings::find_veiled(std::vector<Entity>& veiled) {
  if (!attached_) return;
  std::optional<bool> secrets;
  for (const std::unique_ptr<Table>& table : storage_.tables()) {
    if (table->size() == 0 || !table->has(*attached_)) continue;
    if (!secrets) secrets = any_secrets();
    if (!*secrets) return;
    for (const Entity child : table->entities) {
      bool hidden = false;
      each_upwards(get<Attached>(child, attached_)->parent,
                   [&](const Standing& parent) { hidden = hidden || parent.shown_to != Audience::everyone; });
      if (hidden) veiled.push_back(child);
    }
  }
}

}  // namespace tickhall::detail::codec
