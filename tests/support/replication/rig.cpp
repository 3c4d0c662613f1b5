#include "support/replication/rig.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include <tickhall/components.hpp>
#include <tickhall/replication.hpp>

#include "schema/descriptor_codec.hpp"
#include "schema/native.hpp"

namespace tickhall::test {
namespace {

using namespace detail;
using std::chrono::milliseconds;

constexpr std::size_t header_bytes = ReplicatorSettings{}.overhead;

std::string about(Entity entity, const std::string& what) {
  return "entity " + std::to_string(entity.id) + ": " + what;
}

/// Compares the components that `expected` says the client should have. It may say nothing about one.
template <class Expected>
std::string compare_views(const EntityView& server, const EntityView& client, Expected expected) {
  // Tests compare millions of entities, and allocating would take most of their time.
  static thread_local std::vector<ValueView> values;
  std::size_t matched = 0;
  server.components(values);
  for (const ValueView& value : values) {
    const std::optional<ValueView> held = client.find(value.type);
    const bool wanted = expected(value.descriptor->audience).value_or(held.has_value());
    const std::string& name = value.descriptor->name;
    if (wanted != held.has_value()) return about(server.entity(), name + (wanted ? " is missing" : " was disclosed"));
    if (held && !(*held == value))
      return about(server.entity(), name + " is " + held->json() + ", not " + value.json());
    matched += held ? 1 : 0;
  }
  client.components(values);
  return matched == values.size() ? std::string() : about(server.entity(), "it has a component too many");
}

/// Compares one entity of a world with a view. `equal(value, bytes)` compares one component.
template <class Equal>
std::string compare_with_world(const EntityView& view, Storage& storage, const std::vector<const Descriptor*>& types,
                               Equal equal) {
  if (!storage.alive(view.entity())) return about(view.entity(), "it is not in the world");
  const Table& table = *storage.find(view.entity())->table;
  const auto replicated = [&](TypeId id) { return types[id] != nullptr && types[id]->replicated; };
  const std::vector<ValueView> values = view.components();
  if (std::ranges::count_if(table.types, replicated) != std::ssize(values))
    return about(view.entity(), "components differ");
  for (const ValueView& value : values) {
    const auto id = std::ranges::find_if(table.types, [&](TypeId candidate) {
      return replicated(candidate) && types[candidate]->name == value.descriptor->name;
    });
    if (id != table.types.end() && (value.descriptor->size == 0 || equal(value, storage.get(view.entity(), *id))))
      continue;
    return about(view.entity(), value.descriptor->name + " differs from " + value.json());
  }
  return "";
}

template <class Source, class Equal>
std::string compare_worlds(const Source& source, World& world, Equal equal) {
  Storage& storage = detail::storage_of(world);
  std::vector<const Descriptor*> types;
  for (const Storage::Type& type : storage.types()) types.push_back(descriptor_of(*type.info));
  std::string found;
  source.each([&](const EntityView& view) {
    if (found.empty()) found = compare_with_world(view, storage, types, equal);
  });
  std::size_t count = 0;
  for (const std::unique_ptr<Table>& table : storage.tables()) {
    const auto replicated = [&](TypeId id) { return types[id] != nullptr && types[id]->replicated; };
    if (std::ranges::any_of(table->types, replicated)) count += table->size();
  }
  return found.empty() && count != source.entity_count() ? "the world has entities too many" : found;
}

struct Rights {
  bool sees = false;
  bool owns = false;
  bool in_team = false;
};

/// Positive inside a view, and negative outside its leaving radius.
float margin_of(float radius, float distance) {
  return distance < radius ? radius - distance : std::min(radius * 1.05F - distance, 0.0F);
}

/// Empty for an entity so near the edge of a view that its past or rounding decides.
std::optional<Rights> rights_by_the_rules(World& world, std::span<const Entity> avatars, Entity entity) {
  const Owner* owner = world.get<Owner>(entity);
  const auto team_of = [&](Entity member) { return world.has<Team>(member) ? world.get<Team>(member)->id : 0; };
  const int team = world.has<Team>(entity) || owner == nullptr ? team_of(entity) : team_of(owner->avatar);
  const Visibility visibility = world.has<Visibility>(entity) ? *world.get<Visibility>(entity) : Visibility{};
  const Position* position = world.get<Position>(entity);
  float margin = visibility.at_any_distance || position == nullptr ? 1 : -1;
  const auto look_from = [&](Vec3 centre, float radius) {
    if (position != nullptr)
      margin = std::max(margin, radius > 0 ? margin_of(radius, glm::distance(centre, position->vec())) : 1);
  };
  Rights rights;
  for (const Entity avatar : avatars) {
    rights.owns |= avatar == entity || (owner != nullptr && owner->avatar == avatar);
    rights.in_team |= rights.owns || (team != 0 && team == team_of(avatar));
    look_from(world.get<Position>(avatar)->vec(), world.has<Viewer>(avatar) ? world.get<Viewer>(avatar)->radius : 0);
  }
  if (avatars.empty()) look_from(world.singleton<SpectatorView>().centre, world.singleton<SpectatorView>().radius);
  if (std::abs(margin) < 0.01F) return std::nullopt;
  const bool allowed = visibility.to == VisibleTo::everyone || (visibility.to == VisibleTo::team && rights.in_team);
  rights.sees = rights.owns || (allowed && margin > 0);
  return rights;
}

}  // namespace

SharedSchema schema_as_received(const FrameSchema& schema) {
  return FrameSchema::adopt(*decode_descriptors(encode_descriptors(schema.descriptors())));
}

std::string difference(const Frame& frame, World& world) {
  return compare_worlds(frame, world, [](const ValueView& value, const std::byte* component) {
    std::vector<Lane> lanes(value.descriptor->lanes);
    quantise(*value.descriptor, component, 1, lanes.data(), 1);
    return value == ValueView{value.type, value.descriptor, lanes.data()};
  });
}

std::string difference(World& shown, const Replica& replica) {
  return compare_worlds(replica, shown, [](const ValueView& value, const std::byte* component) {
    std::vector<std::byte> exact(component, component + value.descriptor->size);
    value.read(exact.data());
    return std::memcmp(exact.data(), component, exact.size()) == 0;
  });
}

Rig::Rig(World& world, std::size_t history, std::uint64_t seed)
    : world_(world), capture_(world), replicator_(capture_.schema()), history_(history), rng_{seed} {}

RigClient& Rig::join(const LinkConditions& link, std::uint32_t budget_kbit, std::vector<Entity> avatars) {
  RigClient& client = clients_.emplace_back(schema_as_received(*schema()));
  client.id = replicator_.add_client(budget_kbit);
  client.link = link;
  client.avatars = std::move(avatars);
  return client;
}

void Rig::transmit(const LinkConditions& link, Instant leaves, ByteView bytes, std::multimap<Instant, Bytes>& queue) {
  if (link.outage || rng_.chance(link.loss)) return;
  for (int copies = rng_.chance(link.duplicates) ? 2 : 1; copies != 0; --copies) {
    Duration delay = link.latency / 2 + milliseconds(rng_.below(static_cast<std::uint32_t>(link.jitter.count()) + 1));
    if (rng_.chance(link.reordering)) delay += milliseconds(20 + rng_.below(41));
    queue.emplace(leaves + delay, Bytes(bytes.begin(), bytes.end()));
  }
}

void Rig::serve(RigClient& client) {
  const auto deliver = [&](std::multimap<Instant, Bytes>& queue, auto receive) {
    for (; !queue.empty() && queue.begin()->first <= now_; queue.erase(queue.begin())) {
      if (const auto result = receive(queue.begin()->second); !result) throw std::runtime_error(result.error().message);
    }
  };
  deliver(client.to_server, [&](const Bytes& bytes) { return replicator_.acknowledge(client.id, bytes, now_); });
  std::size_t& sent = client.wire_bytes.emplace_back();
  for (const ByteView datagram : replicator_.send(client.id, now_, bytes_of("6bytes"))) {
    sent += datagram.size() + header_bytes;
    client.largest_datagram = std::max(client.largest_datagram, datagram.size());
    if (client.on_sent) client.on_sent(datagram);
    Instant leaves = now_;
    if (const int kilobits = client.link.kilobits_per_second; kilobits != 0) {
      if (client.link_free_at - now_ > milliseconds(200)) continue;
      const std::chrono::microseconds takes((datagram.size() + header_bytes) * 8000 / kilobits);
      leaves = client.link_free_at = std::max(client.link_free_at, now_) + takes;
    }
    transmit(client.link, leaves, datagram, client.to_client);
  }
  deliver(client.to_client, [&](const Bytes& bytes) { return client.replica.receive(bytes); });
  transmit(client.link, now_, client.replica.acknowledgement(), client.to_server);
}

void Rig::step(int ticks) {
  for (; ticks != 0; --ticks) {
    now_ += std::chrono::nanoseconds(16'666'667);
    frames_.push_back(capture_.capture(++tick_));
    if (frames_.size() > history_) frames_.pop_front();
    for (const RigClient& client : clients_) replicator_.set_avatars(client.id, client.avatars);
    replicator_.publish(frame());
    for (RigClient& client : clients_) serve(client);
  }
}

std::string Rig::wrong_value(const RigClient& client) const {
  std::string found;
  const auto check = [&](const EntityView& held) {
    if (!found.empty() || held.tick() < frames_.front().tick()) return;
    const Frame& then = frames_.at(static_cast<std::size_t>(held.tick() - frames_.front().tick()));
    const std::optional<EntityView> truth = held.entity() ? then.find(held.entity()) : then.singletons();
    const auto public_only = [](Audience audience) {
      return audience == Audience::everyone ? std::optional(true) : std::nullopt;
    };
    found = truth ? compare_views(*truth, held, public_only) : about(held.entity(), "it did not exist at its tick");
  };
  client.replica.each(check);
  if (const std::optional<EntityView> singletons = client.replica.singletons()) check(*singletons);
  return found;
}

std::string Rig::difference(const RigClient& client) const {
  std::string found;
  frame().each([&](const EntityView& truth) {
    const std::optional<Rights> rights = rights_by_the_rules(world_, client.avatars, truth.entity());
    const std::optional<EntityView> held = client.replica.find(truth.entity());
    if (!found.empty() || !rights) return;
    const auto admitted = [&](Audience audience) {
      return audience == Audience::everyone || (audience == Audience::team ? rights->in_team : rights->owns);
    };
    const auto is_admitted = [&](const ValueView& value) { return admitted(value.descriptor->audience); };
    if ((rights->sees && std::ranges::any_of(truth.components(), is_admitted)) != held.has_value()) {
      found = about(truth.entity(), held ? "it was disclosed" : "it is missing");
    } else if (held) {
      found = compare_views(truth, *held, [&](Audience audience) { return std::optional(admitted(audience)); });
    }
  });
  client.replica.each([&](const EntityView& held) {
    if (found.empty() && !frame().find(held.entity())) found = about(held.entity(), "it has been destroyed");
  });
  return found;
}

}  // namespace tickhall::test
