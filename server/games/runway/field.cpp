// Who races: the starting grid, the start, falling out, and the end of a round.
#include <algorithm>
#include <array>

#include <tickhall/identity.hpp>

#include "parts.hpp"

namespace tickhall::runway {
namespace {

constexpr float out_below = -5;
constexpr int grid_columns = 4;

constexpr std::array<std::uint32_t, max_ships> liveries{0xffd23f, 0xff4f9a, 0x3fd93f, 0x3f7dff, 0xff8a1f, 0x1fd6a5,
                                                        0xffb3d9, 0xc98b4e, 0x8f9bb3, 0xe04fff, 0x9fd4ff, 0xc8e64a,
                                                        0x0f9fb8, 0xf5f5f5, 0xe8263c, 0x9d6bff};

void take_off_track(Commands& commands, Entity player, Colour colour) {
  commands
      .remove<Ship, Character, Actions, Body, Touching, Motion, MotionState, DropShadow, Emitter, SoundLoop, NameTag>(
          player);
  // The Model stays, with nothing to draw, because scoreboards take a player's colour from it.
  commands.add(player, Model{.colour = colour});
}

Position grid_place(int slot, int count) {
  const int row = slot / grid_columns;
  const int rows = (count + grid_columns - 1) / grid_columns;
  const int abreast = std::min(count - row * grid_columns, grid_columns);
  return {0.72F * static_cast<float>(2 * (slot % grid_columns) - abreast + 1), ship_radius,
          -2.2F * static_cast<float>(rows - row)};
}

/// People come first, so rivals make room for them. Whoever finds no place watches.
void line_up(
    Query<Player, Optional<const Seat>, Optional<const Rival>, Optional<Position>, Optional<const NameTag>> players,
    const Screens& screens, Commands& commands) {
  if (screens.current > Screen::countdown) return;
  std::vector<std::pair<std::uint32_t, Entity>> order;
  players.each([&](Entity entity, Player& player, const Seat* seat, const Rival* rival, Position*, const NameTag*) {
    player.score = 0;
    constexpr std::uint32_t after_all_seats = 1U << 16;
    order.emplace_back(seat != nullptr ? seat->number : after_all_seats + (max_ships - 1 - rival->number), entity);
  });
  std::ranges::sort(order);

  const int count = std::min(static_cast<int>(order.size()), max_ships);
  for (int slot = 0; const auto& [rank, entity] : order) {
    const Position place = grid_place(std::min(slot, count - 1), count);
    const Colour colour = rgb(liveries[rank % max_ships]);
    const bool on_grid = players.get<NameTag>(entity) != nullptr;
    if (slot++ >= max_ships) {
      if (on_grid) take_off_track(commands, entity, colour);
      commands.remove<Entrant, Out>(entity);
    } else if (!on_grid) {
      commands.remove<Out>(entity);
      commands.add(entity, Entrant{colour}, place, Rotation{}, Model{AssetId("ship"), colour},
                   NameTag{.height = 0.6F, .colour = colour}, DropShadow{0.55F});
    } else if (*players.get<Position>(entity) != place) {
      *players.edit<Position>(entity) = place;
    }
  }
}

void start_race(Query<With<Entrant>> entrants, Query<With<Rival>> rivals, const Screens& screens, const Time& time,
                Commands& commands) {
  if (!entered(screens, time, Screen::playing)) return;
  entrants.each([&](Entity entity) { commands.add(entity, Ship{}, Velocity{}, Touching{}); });
  // A pack of names would hide the next slab.
  rivals.each([&](Entity rival) { commands.remove<NameTag>(rival); });
}

void fall_out(Query<const Position, const Entrant, With<Ship>> ships, const Time& time, Emit<Fell> fell,
              Commands& commands) {
  ships.each([&](Entity ship, const Position& position, const Entrant& entrant) {
    if (position.y >= out_below) return;
    fell({ship, position.vec()});
    take_off_track(commands, ship, entrant.colour);
    commands.add(ship, Out{time.tick, -position.z});
  });
}

void rank_ships(Query<const Position, With<Ship>> ships, Race& race) {
  // The lead changes hands only by a clear margin, or the camera that follows it would flit about.
  constexpr float clear_margin = 2;
  if (ships.empty()) return;
  if (!ships.contains(race.leader)) race.leader = ships.first();
  race.lead = race.rear = -ships.get<Position>(race.leader)->z;
  ships.each([&](Entity ship, const Position& position) {
    if (-position.z > clear_margin - ships.get<Position>(race.leader)->z) race.leader = ship;
    race.lead = std::max(race.lead, -position.z);
    race.rear = std::min(race.rear, -position.z);
  });
}

/// Once only rivals are left, anyone may cut the round short.
void end_race(Query<With<Ship>> ships, Query<With<Ship>, With<Seat>> people, Query<const Input, With<Seat>> pads,
              Screens& screens) {
  if (screens.current != Screen::playing) return;
  bool over = ships.empty();
  if (people.empty()) pads.each([&](const Input& input) { over |= pressed(input, Button::start); });
  if (over) show(screens, Screen::results);
}

/// Returns whether it is the new best.
bool enter_score(BestScores& best, const Score& score) {
  const auto place = std::ranges::find_if(best.scores, [&](const Score& old) { return old.points < score.points; });
  if (score.points == 0 || (place == best.scores.end() && best.scores.full())) return false;
  if (!best.scores.full()) best.scores.push_back({});
  std::move_backward(place, best.scores.end() - 1, best.scores.end());
  *place = score;
  return place == best.scores.begin();
}

/// A match from before there were profiles lacks the ranking, so the set-up is not the place to spawn it.
void follow_ranking(Query<const Ranking> rankings, BestScores& best, Commands& commands) {
  if (rankings.empty()) commands.spawn(best_by(&PersonalBest::points, static_cast<int>(best.scores.capacity())));
  rankings.each([&](const Ranking& ranking) {
    const auto is_ranked = [&](const Score& score) {
      return std::ranges::any_of(ranking.places, [&](const RankedPlayer& place) {
        return place.name == score.name && place.value == score.points;
      });
    };
    // A stored score is listed for as long as it is ranked, so one whose profile is deleted goes too.
    BestScores merged{.broken = best.broken};
    for (const RankedPlayer& place : ranking.places)
      enter_score(merged, {place.name, static_cast<int>(place.value), true});
    for (const Score& score : best.scores) {
      if (!score.stored && !is_ranked(score)) enter_score(merged, score);
    }
    best = merged;
  });
}

/// Rivals' scores count only when no person raced, so that they never crowd people out of the list.
void close_round(Query<const Player, const Entrant> entrants, Query<With<Entrant>, With<Seat>> people,
                 Query<PersonalBest> records, BestScores& best, const Screens& screens, const Time& time,
                 Commands& commands) {
  if (!entered(screens, time, Screen::results)) return;
  best.broken = false;
  entrants.each([&](Entity entity, const Player& player, const Entrant& entrant) {
    if (people.empty() || people.contains(entity)) best.broken |= enter_score(best, {player.name, player.score});
    if (PersonalBest* record = records.edit<PersonalBest>(entity))
      record->points = std::max(record->points, player.score);
    take_off_track(commands, entity, entrant.colour);
  });
}

}  // namespace

void add_field(Game& game) {
  game.add_system(Phase::input, "line_up", line_up);
  game.add_system(Phase::input, "start_race", start_race);
  game.add_system(Phase::input, "follow_ranking", follow_ranking);
  game.add_system(Phase::input, "close_round", close_round);
  game.add_system(Phase::scoring, "fall_out", fall_out);
  game.add_system(Phase::scoring, "rank_ships", rank_ships);
  game.add_system(Phase::scoring, "end_race", end_race);
}

}  // namespace tickhall::runway
