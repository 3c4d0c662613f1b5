#include "bots/whims.hpp"

#include <cmath>

#include <tickhall/components.hpp>
#include <tickhall/presentation.hpp>
#include <tickhall/widgets.hpp>

#include "connection/connection.hpp"
#include "connection/session.hpp"
#include "schema/made_up.hpp"

namespace tickhall::detail {
namespace {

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

void send_any_command(Client& client, int slot, Session& session, Rng& random) {
  const std::vector<Descriptor>& commands = session.content().commands;
  if (commands.empty()) return;
  const Descriptor& command = commands[random.below(static_cast<std::uint32_t>(commands.size()))];
  const bool chooses = command.name == Chose::tickhall_name;
  const Entity entity = chooses ? any_offered_widget(session.replica(), client.seats().front().avatar, random)
                                : any_placed_entity(session.replica(), random);
  if (chooses && !entity) return;
  // One that is too long to send is simply not sent.
  static_cast<void>(client.send_json(command.name, make_up_command(command, entity, random), slot));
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
