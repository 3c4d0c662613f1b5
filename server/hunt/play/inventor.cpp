#include "hunt/play/inventor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <tickhall/widgets.hpp>

namespace tickhall::detail {
namespace {

/// In the order of Move::Kind, and of Button.
constexpr std::array usual_kinds{0.0F, 2.5F, 0.7F, 5.0F, 1.0F, 5.0F, 1.2F, 4.0F, 5.0F, 0.25F, 0.25F, 0.12F};
constexpr std::array usual_buttons{5.0F, 3.0F, 3.0F, 2.5F, 1.0F, 2.0F, 1.2F, 0.3F,
                                   0.3F, 0.8F, 0.8F, 0.4F, 0.4F, 0.4F, 0.4F};

float any_of(std::initializer_list<float> choices, Rng& random) {
  return choices.begin()[random.below(static_cast<std::uint32_t>(choices.size()))];
}

}  // namespace

Inventor::Inventor(const Simulation& simulation, const Hunters& hunters, std::uint64_t seed, int most_players,
                   std::span<const Move> favourites)
    : simulation_(simulation), hunters_(hunters), random_{seed}, favourites_(favourites) {
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind)
    kinds_[kind] = usual_kinds[kind] * any_of({0.01F, 1, 1, 3}, random_);
  // Those who come and go get nowhere, so in some matches nobody does.
  if (random_.chance(0.4F)) std::fill(kinds_.begin() + static_cast<int>(Move::Kind::leave), kinds_.end(), 0.001F);
  for (std::size_t bit = 0; bit < buttons_.size(); ++bit)
    buttons_[bit] = usual_buttons[bit] * any_of({0.02F, 1, 1, 4}, random_);
  for (std::size_t index = 0; index < simulation.commands().size(); ++index) {
    if (simulation.commands()[index].info != &type_info<Chose>())
      commands_.push_back(static_cast<std::uint16_t>(index));
  }
  pause_seconds_ = any_of({0.15F, 0.4F, 0.4F, 1, 2.5F}, random_);
  herding_ = any_of({0, 0.1F, 0.5F, 1}, random_);
  nerves_ = any_of({0, 0, 0.05F, 0.3F}, random_);

  const int few = std::min(most_players, 3);
  minds_.resize(random_.chance(0.15F) ? most_players : 1 + random_.below(random_.chance(0.6F) ? few : most_players));
  for (Mind& mind : minds_) mind.next = simulation.tick() + (random_.chance(0.8F) ? 0 : up_to_seconds(10));
  // A checkpoint is taken where something has just changed, which is where an upset does the most harm.
  if (simulation.tick() != Tick{} && random_.chance(0.4F)) {
    const auto player = static_cast<int>(random_.below(static_cast<std::uint32_t>(minds_.size())));
    add(make_any(player, true));
  }
}

std::uint32_t Inventor::up_to_seconds(float seconds) {
  return 1 + random_.below(simulation_.world().singleton<Time>().ticks(seconds));
}

std::size_t Inventor::draw(std::span<const float> weights) {
  float ticket = random_.between(0, std::accumulate(weights.begin(), weights.end(), 0.0F));
  std::size_t index = 0;
  while (index + 1 < weights.size() && (ticket -= weights[index]) >= 0) ++index;
  return index;
}

Move::Kind Inventor::draw_kind(int player, bool upsets) {
  using enum Move::Kind;
  if (upsets) return std::array{leave, leave, drop, restart}[random_.below(4)];
  Weights weights = kinds_;
  const auto weight = [&](Move::Kind kind) -> float& { return weights[static_cast<std::size_t>(kind)]; };
  if (commands_.empty()) weight(command) = 0;
  if (hunters_.targets().offered_widgets(hunters_.avatar(player)).empty()) weight(choose) = 0;
  // Whoever has come all that way should try something there.
  if (minds_[player].just_arrived) {
    weight(steer) /= 8;
    weight(approach) /= 4;
  }
  return static_cast<Move::Kind>(draw(weights));
}

Move Inventor::make(int player, Move::Kind kind) {
  using enum Move::Kind;
  Move move{.tick = simulation_.tick() + 1, .kind = kind, .player = static_cast<std::uint8_t>(player)};
  move.seed = random_.below(UINT32_MAX);
  if (kind == steer || kind == look) {
    const bool straight = random_.chance(0.5F);
    for (std::int8_t* axis : {&move.x, &move.y})
      *axis = static_cast<std::int8_t>(straight ? any_of({-127, 0, 0, 127}, random_) : random_.between(-127, 127));
  } else if (kind == press || kind == drum) {
    for (bool more = kind == press || random_.chance(0.8F); more; more = random_.chance(0.15F))
      move.which |= 1U << draw(buttons_);
    move.ticks = static_cast<std::uint16_t>(kind == drum ? 1 + up_to_seconds(any_of({0.1F, 0.5F}, random_))
                                                         : up_to_seconds(any_of({0.05F, 0.05F, 0.5F, 4}, random_)));
  } else if (kind == approach || kind == face || kind == command) {
    move.target = hunters_.targets().pick(random_, kind != command);
  }
  if (kind == command) move.which = commands_[random_.below(static_cast<std::uint32_t>(commands_.size()))];
  if (kind == choose) move.which = static_cast<std::uint16_t>(random_.below(840));
  return move;
}

Move Inventor::make_any(int player, bool upsets) {
  if (favourites_.empty() || random_.chance(0.5F)) return make(player, draw_kind(player, upsets));
  Move move = favourites_[random_.below(static_cast<std::uint32_t>(favourites_.size()))];
  move.tick = simulation_.tick() + 1;
  move.player = static_cast<std::uint8_t>(player);
  return move;
}

void Inventor::add(const Move& move) {
  using enum Move::Kind;
  moves_.push_back(move);
  while ((move.kind == command || move.kind == choose) && random_.chance(0.25F)) {
    // The same again, or else another about the same thing.
    Move again = random_.chance(0.6F) ? move : make(move.player, move.kind);
    again.target = move.target;
    moves_.push_back(again);
  }
  Mind& mind = minds_[move.player];
  mind.travels = move.kind == approach && random_.chance(0.8F);
  mind.just_arrived = mind.just_arrived && move.kind != steer && move.kind != approach && random_.chance(0.6F);
  const float wait = mind.travels         ? 10
                     : move.kind >= leave ? any_of({0.1F, 1, 5, 20, 90}, random_)
                                          : 2 * pause_seconds_;
  mind.next = move.tick + (mind.travels ? 2 * up_to_seconds(wait / 2) + up_to_seconds(wait / 2) : up_to_seconds(wait));
}

std::span<const Move> Inventor::invent() {
  const Tick tick = simulation_.tick() + 1;
  std::erase_if(moves_, [&](const Move& move) { return move.tick != tick; });
  for (int player = 0; player < std::ssize(minds_); ++player) {
    Mind& mind = minds_[player];
    const Storage::Slot* slot = storage_of(simulation_.world()).find(hunters_.avatar(player));
    const Table* table = slot != nullptr ? slot->table : nullptr;
    const Table* before = std::exchange(mind.table, table);
    const bool upsets = before != nullptr && table != nullptr && before != table && random_.chance(nerves_);
    if (mind.travels && table != nullptr && hunters_.has_arrived(player)) {
      mind = {tick + up_to_seconds(any_of({0.1F, 0.1F, 1.5F}, random_)), false, true, table};
    }
    if (tick < mind.next && !upsets) continue;

    Move move = make_any(player, upsets);
    add(move);
    const auto other = static_cast<std::uint8_t>(random_.chance(0.5F) ? player ^ 1 : random_.below(max_hunters));
    if (!move.is_a_players() || !random_.chance(move.kind >= Move::Kind::leave ? herding_ / 4 : herding_)) continue;
    move.player = static_cast<std::uint8_t>(other % minds_.size());
    if (move.player != player) add(move);
  }
  return moves_;
}

}  // namespace tickhall::detail
