#include "hunt/shrink.hpp"

#include <algorithm>
#include <set>

namespace tickhall::detail {
namespace {

/// A script may take this much longer for each move that it loses.
constexpr int moves_worth_a_second = 10;

/// Takes out the ticks from `from` up to `to`. Their moves go too, or else come at once.
void cut_out(Script& script, Tick from, Tick to, bool keeps_moves) {
  if (!keeps_moves) std::erase_if(script.moves, [&](const Move& move) { return move.tick >= from && move.tick < to; });
  for (Move& move : script.moves) move.tick = move.tick >= to ? move.tick - (to - from) : std::min(move.tick, from);
  script.last = script.last - (to - from);
}

}  // namespace

Shrinker::Shrinker(const Quarry& quarry, const WorkshopSettings& workshop, const std::function<bool()>& gives_up,
                   Lead lead)
    : quarry_(quarry), workshop_(workshop), gives_up_(gives_up), best_(std::move(lead)) {
  // Each try that shows it takes that long.
  if (best_.fault.kind == Fault::Kind::endless) quarry_.longest_tick_seconds /= 8;
}

std::int64_t Shrinker::cost(const Script& script) const {
  const std::int64_t moves = std::ssize(script.moves) + (script.twinned ? 1 : 0);
  return script.length() + moves * std::max(quarry_.settings.tick_rate / moves_worth_a_second, 1);
}

std::optional<std::size_t> Shrinker::first_to_show(std::size_t count, const std::function<HuntJob(std::size_t)>& make) {
  Workshop workshop(workshop_);
  for (std::size_t index = 0, given = 0; index < count && !is_spent(); ++index) {
    while (given < count && std::ssize(workshop) <= workshop_.workers) workshop.add(make(given++));
    const std::optional<Result<Outcome>> outcome = workshop.next(gives_up_);
    stopped_ = !outcome || !*outcome;
    if (stopped_) break;
    Script script = make(index).script;
    ++tries_;
    ticks_ += (*outcome)->last - script.start->tick;
    const std::optional<Fault>& fault = (*outcome)->fault;
    // A match that cannot even be re-run differs after a resume too.
    if (!fault || (fault->signature() != best_.fault.signature() &&
                   (best_.fault.kind != Fault::Kind::resume || fault->kind != Fault::Kind::rerun)))
      continue;
    script.last = fault->tick;
    script.moves = (*outcome)->moves;
    best_ = {std::move(script), *fault};
    return index;
  }
  return std::nullopt;
}

bool Shrinker::adopt_first(std::span<const Script> scripts) {
  return first_to_show(scripts.size(),
                       [&](std::size_t index) { return HuntJob{.quarry = quarry_, .script = scripts[index]}; })
      .has_value();
}

/// It runs on past where the fault should now come, but never so far that it would be no gain.
Script Shrinker::edited(const Edit& edit) const {
  Script script = best_.script;
  edit(script);
  const std::int64_t patience = 3 * std::int64_t{quarry_.settings.tick_rate} + script.length() / 4;
  script.last = script.last + std::min(cost(best_.script) - cost(script) - 1, patience);
  return script;
}

/// After an edit that works, the list is made again, and the one that has taken its place is next.
void Shrinker::sweep(const std::function<std::vector<Edit>()>& edits) {
  for (std::size_t passed = 0;;) {
    const std::vector<Edit> all = edits();
    const auto shown = first_to_show(all.size() - std::min(passed, all.size()), [&](std::size_t index) {
      return HuntJob{.quarry = quarry_, .script = edited(all[passed + index])};
    });
    if (!shown) return;
    passed += *shown;
  }
}

/// Most of a long match has nothing to do with its fault, but it may take its first moments to get past the menus.
std::vector<Shrinker::Edit> Shrinker::endings() const {
  const Script& script = best_.script;
  std::vector<Edit> edits;
  for (const int ending : {1, 3, 8, 20, 60}) {
    for (const int opening : {0, 2, 6, 15}) {
      const Tick from = script.start->tick + 1 + std::int64_t{opening} * quarry_.settings.tick_rate;
      const std::int64_t between = script.last - from - std::int64_t{ending} * quarry_.settings.tick_rate;
      if (2 * between > script.length())
        edits.emplace_back([=](Script& own) { cut_out(own, from, from + between, false); });
    }
  }
  return edits;
}

/// Each leaves out one player, or one kind of move.
std::vector<Shrinker::Edit> Shrinker::omissions() const {
  std::set<std::uint8_t, std::greater<>> players;
  std::set<Move::Kind, std::greater<>> kinds;
  for (const Move& move : best_.script.moves) {
    if (move.is_a_players()) players.insert(move.player);
    kinds.insert(move.kind);
  }
  std::vector<Edit> edits;
  if (best_.script.twinned) edits.emplace_back([](Script& own) { own.twinned = false; });
  for (const std::uint8_t player : players)
    edits.emplace_back([=](Script& own) {
      std::erase_if(own.moves, [&](const Move& move) { return move.is_a_players() && move.player == player; });
    });
  for (const Move::Kind kind : kinds)
    edits.emplace_back(
        [=](Script& own) { std::erase_if(own.moves, [&](const Move& move) { return move.kind == kind; }); });
  return edits;
}

std::vector<Shrinker::Edit> Shrinker::cuts(std::int64_t ticks) const {
  std::vector<Edit> edits;
  for (Tick from = best_.script.start->tick + 1; from + ticks <= best_.script.last; from = from + ticks)
    edits.emplace_back([=](Script& own) { cut_out(own, from, from + ticks, false); });
  return edits;
}

std::vector<Shrinker::Edit> Shrinker::thinnings(std::size_t moves) const {
  std::vector<Edit> edits;
  for (std::size_t first = 0; first < best_.script.moves.size(); first += moves) {
    edits.emplace_back([=](Script& own) {
      const auto from = own.moves.begin() + static_cast<std::ptrdiff_t>(first);
      own.moves.erase(from, from + static_cast<std::ptrdiff_t>(std::min(moves, own.moves.size() - first)));
    });
  }
  return edits;
}

/// Each takes one part in `share` off a pause between moves.
std::vector<Shrinker::Edit> Shrinker::squeezes(int share) const {
  const Script& script = best_.script;
  std::vector<Edit> edits;
  Tick before = script.start->tick;
  for (const Move& move : script.moves) {
    const Tick to = move.tick;
    const std::int64_t ticks = (to - std::exchange(before, to) - 1) / share;
    if (ticks > 0 && ticks * 64 >= script.length())
      edits.emplace_back([=](Script& own) { cut_out(own, to - ticks, to, true); });
  }
  return edits;
}

/// Leaving things out cannot find a shorter way that takes other moves, such as a second player's. So it plays new
/// matches that are too short for the old way, and rich in its moves.
bool Shrinker::improvise() {
  constexpr std::size_t matches = 120;
  const std::int64_t long_enough = std::int64_t{10} * quarry_.settings.tick_rate;
  if (best_.script.length() < long_enough || best_.fault.kind == Fault::Kind::growth) return false;
  const auto make = [&, first = tries_](std::size_t index) {
    HuntJob job{
        .task = HuntJob::Task::explore, .quarry = quarry_, .script = best_.script, .temperament = first + index};
    job.script.last = job.script.start->tick + std::min(best_.script.length() * 9 / 10, 3 * long_enough);
    return job;
  };
  return first_to_show(matches, make).has_value();
}

void Shrinker::shrink() {
  do whittle();
  while (improvise());
}

void Shrinker::whittle() {
  sweep([this] { return endings(); });
  for (std::int64_t before = INT64_MAX; cost(best_.script) < before && !is_spent();) {
    // Another round is worth it only after a clear gain.
    before = cost(best_.script) - cost(best_.script) / 20;
    sweep([this] { return omissions(); });
    for (int parts = 2; parts <= 16 && best_.script.length() >= 2 * parts; parts *= 2)
      sweep([this, ticks = best_.script.length() / parts] { return cuts(ticks); });
    // The finest steps wait until the script is short.
    for (std::size_t moves = (best_.script.moves.size() + 1) / 2; moves > 0 && best_.script.moves.size() / moves < 80;
         moves /= 2)
      sweep([&] { return thinnings(moves); });
    for (const int share : {1, 2, 4, 8}) sweep([&] { return squeezes(share); });
  }
}

}  // namespace tickhall::detail
