#include "host/room_factory.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "game/simulation.hpp"
#include "protocol/secrets.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t max_level_bytes = std::size_t{4} << 20;

Result<MatchSettings> match_settings(const HostedRoomSettings& room) {
  MatchSettings match{
      .options = room.options, .seed = room.seed.value_or(random_number()), .tick_rate = room.tick_rate};
  if (room.level.empty()) return match;
  Result<std::string> text = read_text_file(room.level, max_level_bytes);
  if (!text) return text.error();
  match.level = LevelFile{room.level.string(), *std::move(text)};
  return match;
}

RoomSettings room_settings(const HostedRoomSettings& room) {
  return {.name = room.name,
          .password = room.password,
          .max_clients = room.max_clients,
          .snapshot_rate = room.snapshot_rate,
          .budget_kilobits = room.budget,
          .grace = std::chrono::seconds(room.grace_seconds)};
}

}  // namespace

struct RoomFactory::State {
  const Settings& settings;
  std::span<const GameDefinition> games;
  Log log;
};

RoomFactory::RoomFactory(const Settings& settings, std::span<const GameDefinition> games, Log log)
    : state_(std::make_unique<State>(State{settings, games, std::move(log)})) {}

RoomFactory::~RoomFactory() = default;

Result<std::unique_ptr<OpenRoom>> RoomFactory::open(const HostedRoomSettings& room, MessageSink& sink) const {
  const auto game = std::ranges::find(state_->games, room.game, &GameDefinition::name);
  invariant(game != state_->games.end(), "settings name only known games");
  const Result<MatchSettings> match = match_settings(room);
  if (!match) return match.error();
  Result<std::unique_ptr<Simulation>> simulation = Simulation::create(*game, *match);
  if (!simulation) return simulation.error();
  Result<std::unique_ptr<Room>> created = Room::create(*std::move(simulation), room_settings(room), sink);
  if (!created) return created.error();
  return std::make_unique<OpenRoom>(*std::move(created));
}

void RoomFactory::discard_save(const std::string&) const {}

}  // namespace tickhall::detail
