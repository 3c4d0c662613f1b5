#include "testkit/probe_game.hpp"

#include <stdexcept>

#include <tickhall/motion.hpp>

namespace tickhall::test {
namespace {

template <bool PredictY>
void dress(Added<Seat> joined, Commands& commands) {
  for (const auto& [entity, seat] : joined) {
    commands.add(entity, Position{}, Velocity{}, Teleport{},
                 Motion{.across = {probe_speed, 0, 0}, .along = {0, probe_speed, 0}, .predict_y = PredictY});
  }
}

void steer_avatars(Query<Position, Velocity, const Motion, const Input> avatars,
                   Query<const Position, const Solid> walls, const Time& time) {
  avatars.each([&](Position& position, Velocity& velocity, const Motion& motion, const Input& input) {
    Vec3 heading = steer(motion, input, velocity.vec());
    Vec3 place = position.vec() + heading * time.step;
    walls.each([&](const Position& centre, const Solid& wall) { slide(place, heading, motion.radius, centre, wall); });
    position = Position::of(place);
    velocity = Velocity::of(heading);
  });
}

void read_buttons(Query<Player, Position, Teleport, const Input> avatars) {
  avatars.each([](Player& player, Position& position, Teleport& teleport, const Input& input) {
    if (pressed(input, Button::start)) throw std::runtime_error("somebody pressed start");
    if (pressed(input, Button::a)) ++player.score;
    if (pressed(input, Button::x)) position.y += 1;
    if (pressed(input, Button::y)) {
      position.y += 2;
      ++teleport.count;
    }
  });
}

void churn(Query<Position, const Velocity, With<Lifetime>> movers, Commands& commands, Random& random) {
  movers.each([&](Entity entity, Position& position, const Velocity& velocity) {
    position = Position::of(position.vec() + velocity.vec());
    if (random.chance(0.02F)) commands.add(entity, Scale{random.unit(), 1, 1});
    if (random.chance(0.02F)) commands.remove<Scale>(entity);
  });
  commands.spawn(Position{}, Velocity{random.unit(), random.unit(), 0}, Lifetime{1 + random.below(90)});
}

/// A WAV file of one second: 22,050 samples of 16 bits.
Bytes noise(Rng& rng) {
  constexpr std::uint32_t rate = 22'050;
  Bytes file;
  const auto chunk = [&](std::string_view tag, std::initializer_list<std::uint32_t> words) {
    file.insert(file.end(), tag.begin(), tag.end());
    for (const std::uint32_t word : words) {
      for (int shift = 0; shift < 32; shift += 8) file.push_back(static_cast<std::uint8_t>(word >> shift));
    }
  };
  chunk("RIFF", {36 + 2 * rate});
  chunk("WAVEfmt ", {16, 1 | 1 << 16, rate, 2 * rate, 2 | 16 << 16});
  chunk("data", {2 * rate});
  for (std::uint32_t byte = 0; byte < 2 * rate; ++byte) file.push_back(static_cast<std::uint8_t>(rng.next()));
  return file;
}

}  // namespace

void set_up_probe(Game& game) {
  game.world().spawn(Position{11, 0, 0}, Solid{{2, 100, 2}});
  game.add_system(Phase::input, "dress", game.flag("predict_y", true) ? &dress<true> : &dress<false>);
  game.add_system(Phase::movement, "steer", steer_avatars);
  game.add_system(Phase::scoring, "read_buttons", read_buttons);
  if (game.flag("churn")) game.add_system(Phase::scoring, "churn", churn);
  for (int second = game.option("noise", 0, 0, 200); second > 0; --second) {
    game.assets().add_sound("noise " + std::to_string(second), noise(game.world().singleton<Random>()));
  }
}

EndReason await_end(TestMatch& match, TestClient& client) {
  const bool ended = match.step_until([&] { return client.client().state() == ClientState::ended; }, 6000);
  return ended ? client.client().ending().reason : EndReason::unknown;
}

}  // namespace tickhall::test
