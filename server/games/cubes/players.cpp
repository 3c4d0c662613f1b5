// The large cubes: how they roll, blow and gather, and the tour that computer players drive.
#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "parts.hpp"

namespace tickhall::cubes {
namespace {

constexpr Vec3 player_size(1.5F);
constexpr float top_speed = 7;
constexpr float hover_height = 2.6F;
/// Metres from a player's centre.
constexpr float blow_reach = 4.2F;
constexpr float gather_reach = 4.5F;

constexpr std::array<std::uint32_t, 8> player_colours{0xffd23f, 0x4fe0b0, 0xff4f9a, 0x4fb4ff,
                                                      0xa8e64a, 0xb78bff, 0xff9a3d, 0x74ffff};

void add_assets(Assets& assets) {
  std::vector<Note> gusts;
  std::vector<Note> throbs;
  for (const float start : {0.0F, 0.15F, 0.3F, 0.45F}) {
    gusts.push_back({Wave::noise, 900, 600, 0.5F, start, 0.25F, 0.15F});
    throbs.push_back({Wave::triangle, 90, 130, 0.3F, start, 0.4F, 0.1F});
  }
  assets.add_tune("blow", {gusts}, 0.6F);
  assets.add_tune("gather", {throbs}, 0.6F);
  assets.add_synth("thud", {{Wave::sine, 120, 45, 0.16F, 0, 0.8F}, {Wave::noise, 600, 200, 0.06F, 0, 0.2F}});
  assets.add_synth("clack", {{Wave::triangle, 900, 500, 0.04F, 0, 0.4F}});
}

void drop_in(Query<Optional<const Seat>, With<Player>, Not<Body>> newcomers, Query<With<Player>, With<Body>> present,
             Commands& commands) {
  std::size_t number = present.count();
  newcomers.each([&](Entity player, const Seat* seat) {
    const Colour colour = rgb(player_colours[(seat != nullptr ? seat->number : 7 - number % 8) % 8]);
    const Position place{3 * static_cast<float>((number + 4) % 9) - 12, 3 + 2 * static_cast<float>(number / 9 % 32),
                         17};
    ++number;
    commands.add(
        player, place, Body{.size = player_size, .mass = 25, .spin_damping = 0.5F}, Touching{},
        Shape{.size = player_size, .colour = colour, .finish = Finish::glossy, .pattern = Pattern::outline},
        NameTag{.height = 1.4F, .colour = colour}, Emitter{.rate = 0}, SoundLoop{},
        Camera{.offset = {0, 6.5F, 10}, .look_at = {0, 0, -1.5F}, .field_of_view = 55, .easing = {0.2F, 0.5F, 0.2F}});
  });
}

/// A figure that wanders over the whole yard, blowing, gathering and rolling in turn.
void drive_tour(Query<Input, const Tourist, const Position> tourists, const Time& time) {
  tourists.each([&](Input& input, const Tourist& tourist, const Position& position) {
    const double seconds = tourist.head_start + static_cast<double>(time.tick.value) / time.rate;
    const Vec2 goal = 15.0F * Vec2(std::sin(0.31 * seconds), std::cos(0.23 * seconds));
    const Vec2 way = Vec2(goal.x - position.x, position.z - goal.y) / 2.0F;
    input.left = way / std::max(glm::length(way), 1.0F);
    const double phase = std::fmod(seconds, 12);
    set_button(input, Button::a, phase >= 1 && phase < 6);
    set_button(input, Button::b, phase >= 7);
  });
}

void roll(Query<Velocity, Spin, const Input, const Position> players, const Gravity& gravity, const Time& time) {
  players.each([&](Velocity& velocity, Spin& spin, const Input& input, const Position& position) {
    const Vec2 stick = direction(input);
    const bool hovers = held(input, Button::a);
    if (hovers) velocity.y += (12 * (hover_height - position.y) - 5 * velocity.y - gravity.y) * time.step;
    if (stick == Vec2(0) && !hovers) return;

    const Vec3 wanted = top_speed * Vec3(stick.x, 0, -stick.y);
    const float share = std::min(4 * time.step, 1.0F);
    velocity = Velocity::of(glm::mix(velocity.vec(), Vec3(wanted.x, velocity.y, wanted.z), share));
    const Vec3 turning = hovers ? Vec3(0, 5, 0) : glm::cross(Vec3(0, 1, 0), wanted);
    spin = Spin::of(glm::mix(spin.vec(), turning, share));
  });
}

/// Metres a second squared on a cube at `offset` from a player.
Vec3 pull_on(Vec3 offset, Vec3 velocity, bool blows) {
  const float distance = std::max(glm::length(offset), 0.1F);
  if (blows)
    return distance < blow_reach
               ? (offset / distance * Vec3(1, 0, 1) + Vec3(0, 2, 0)) * (10 + 30 * (1 - distance / blow_reach))
               : Vec3(0);
  return distance < gather_reach ? offset / distance * -22.0F - velocity : Vec3(0);
}

void blow_and_gather(Query<const Input, const Position> players,
                     Query<const Position, const Velocity, const Body, Cube> cubes, const Time& time,
                     Emit<Impulse> push) {
  players.each([&](const Input& input, const Position& centre) {
    const bool blows = held(input, Button::a);
    if (!blows && !held(input, Button::b)) return;
    cubes.each([&](Entity cube, const Position& position, const Velocity& velocity, const Body& body) {
      const Vec3 pull = pull_on(position.vec() - centre.vec(), velocity.vec(), blows);
      // Wind catches a cube a little above its centre, which sets it tumbling.
      if (pull != Vec3(0))
        push({.entity = cube, .push = pull * body.mass * time.step, .offset = {0, blows ? 0.04F : 0, 0}});
    });
  });
}

void show_powers(Query<Emitter, SoundLoop, const Input, const Shape> players) {
  players.each([](Emitter& sparks, SoundLoop& sound, const Input& input, const Shape& shape) {
    const bool blows = held(input, Button::a);
    const bool active = blows || held(input, Button::b);
    sparks = {.colour = shape.colour,
              .rate = active ? 90.0F : 0.0F,
              .spread = blows ? 9.0F : 3.0F,
              .size = 0.16F,
              .seconds = 0.5F};
    sound = {.sound = AssetId(!active ? "" : blows ? "blow" : "gather"), .volume = 0.6F, .range = 30};
  });
}

void voice_impacts(Events<Contact> contacts, Query<Cube> cubes, Emit<Sound> play, Emit<Rumble> rumble) {
  for (const Contact& contact : contacts) {
    const bool small = cubes.contains(contact.other);
    if (contact.speed < (small ? 6.0F : 3.0F)) continue;
    const float force = std::min(contact.speed / 10, 1.0F);
    play({.sound = AssetId(small ? "clack" : "thud"), .volume = force, .position = contact.point, .range = 30});
    if (!small) rumble({.avatar = contact.entity, .strength = force / 2, .seconds = 0.08F});
  }
}

}  // namespace

void add_players(Game& game, int tourists) {
  add_assets(game.assets());
  for (int number = 0; number < tourists; ++number) {
    game.world().spawn(Player{.name = "CPU " + std::to_string(number + 1)}, Input{},
                       Tourist{17 * static_cast<float>(number)});
  }
  game.add_system(Phase::input, "drop_in", drop_in);
  game.add_system(Phase::input, "drive_tour", drive_tour);
  game.add_system(Phase::movement, "roll", roll);
  game.add_system(Phase::movement, "blow_and_gather", blow_and_gather);
  game.add_system(Phase::presentation, "show_powers", show_powers);
  game.add_system(Phase::presentation, "voice_impacts", voice_impacts);
}

}  // namespace tickhall::cubes
