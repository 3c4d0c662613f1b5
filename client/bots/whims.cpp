#include "bots/whims.hpp"

#include <array>
#include <cmath>

#include <tickhall/components.hpp>
#include <tickhall/presentation.hpp>
#include <tickhall/widgets.hpp>

#include "connection/connection.hpp"
#include "connection/session.hpp"
#include "schema/field_bytes.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {
namespace {

constexpr auto bot_sayings =
    std::to_array<std::string_view>({"hello", "good game", "over here", "well played", "one more"});

/// One of those that have a Position, or no entity.
Entity any_placed_entity(const Replica& replica, Rng& random) {
  const std::optional<TypeIndex> type = replica.schema()->find(Position::tickhall_name);
  Entity chosen;
  std::uint32_t seen = 0;
  if (!type) return chosen;
  replica.each([&](const EntityView& entity) {
    if (entity.find(*type) && random.below(++seen) == 0) chosen = entity.entity();
  });
  return chosen;
}

/// An enabled item of a menu that is not another player's, or no entity.
Entity any_offered_widget(const Replica& replica, Entity avatar, Rng& random) {
  const ComponentReader<MenuItem> items(*replica.schema());
  const ComponentReader<OnlyFor> owners(*replica.schema());
  Entity chosen;
  std::uint32_t seen = 0;
  replica.each([&](const EntityView& entity) {
    MenuItem item;
    if (!items.read(entity, item) || !item.enabled) return;
    OnlyFor only{avatar};
    if (const std::optional<EntityView> menu = replica.find(item.menu)) owners.read(*menu, only);
    if (only.avatar == avatar && random.below(++seen) == 0) chosen = entity.entity();
  });
  return chosen;
}

/// Small numbers are the ones that mean something to most games.
void make_up_value(const Field& field, std::byte* value, Entity entity, Rng& random) {
  if (!field.values.empty()) {
    write_integer(field.type, value, field.values[random.below(static_cast<std::uint32_t>(field.values.size()))].value);
  } else if (is_integer(field.type)) {
    write_integer(field.type, value, random.below(4));
  } else if (field.type == FieldType::float32) {
    write_as(value, random.between(-10, 10));
  } else if (field.type == FieldType::float64) {
    write_as(value, double{random.between(-10, 10)});
  } else if (field.type == FieldType::boolean) {
    write_as(value, random.chance(0.5F));
  } else if (field.type == FieldType::string) {
    write_string(field, value, bot_sayings.at(random.below(bot_sayings.size())));
  } else if (field.type == FieldType::entity) {
    write_as(value, entity);
  } else if (field.type == FieldType::array) {
    write_as(value, FieldLength{1});
  }
}

void send_any_command(Client& client, int slot, Session& session, Rng& random) {
  const std::vector<Descriptor>& commands = session.content().commands;
  if (commands.empty()) return;
  const Descriptor& command = commands[random.below(static_cast<std::uint32_t>(commands.size()))];
  const bool chooses = command.name == Chose::tickhall_name;
  const Entity entity = chooses ? any_offered_widget(session.replica(), client.seats().front().avatar, random)
                                : any_placed_entity(session.replica(), random);
  if (chooses && !entity) return;
  std::vector<std::byte> value(command.size);
  for (const Leaf& leaf : command.leaves) make_up_value(leaf.field, &value[leaf.field.offset], entity, random);
  std::string json;
  append_json(json, without_sender(command), value.data());
  // One that is too long to send is simply not sent.
  static_cast<void>(client.send_json(command.name, json, slot));
}

/// From above and in front, at something that is there.
std::optional<PadState::Ray> point_at_anything(const Replica& replica, Entity avatar, Rng& random) {
  const std::optional<EntityView> own = replica.find(avatar);
  Pointer pointer;
  if (!own || !ComponentReader<Pointer>(*replica.schema()).read(*own, pointer)) return std::nullopt;
  const Entity target = any_placed_entity(replica, random);
  Position place;
  if (const auto seen = replica.find(target)) ComponentReader<Position>(*replica.schema()).read(*seen, place);
  return PadState::Ray{{place.x, place.y + 20, place.z + 10}, {0, -2, -1}, target.id};
}

}  // namespace

void Whims::act(Client& client, int slot, PadState& pad, Instant now) {
  Connection& connection = connection_of(client);
  if (client.state() != ClientState::playing) return;
  Session& session = *connection.session();
  if (now >= next_) {
    next_ = now + std::chrono::milliseconds(500 + random_.below(1500));
    ray_ = point_at_anything(session.replica(), client.seats().front().avatar, random_);
  }
  if (now >= next_command_) {
    next_command_ = now + std::chrono::milliseconds(1000 + random_.below(4000));
    send_any_command(client, slot, session, random_);
  }
  pad.pointer = ray_;
  if (const std::optional<Aim> aim = connection.aim_of(slot)) {
    constexpr float degrees_a_frame = 3.0F / 127;
    yaw_ = std::remainder(yaw_ - static_cast<float>(pad.right_x) * degrees_a_frame, 360.0F);
    pad.aim = angles_from(yaw_, static_cast<float>(-pad.right_y) / 8, aim->count);
  }
}

}  // namespace tickhall::detail
