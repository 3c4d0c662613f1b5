// Keeps the texts on the screen up to date.
#include <map>
#include <string>

#include <tickhall/widgets.hpp>

#include "parts.hpp"

namespace tickhall::runway {
namespace {

using Players =
    Query<const Player, Optional<const Seat>, Optional<const Ready>, Optional<const Ship>, Optional<const Out>>;

std::string metres(float distance) { return std::to_string(static_cast<int>(distance)) + " m"; }

std::string minutes_and_seconds(int seconds) {
  return std::to_string(seconds / 60) + (seconds % 60 < 10 ? ":0" : ":") + std::to_string(seconds % 60);
}

/// People first, in the order in which they joined. A Text is short, so a long list is cut and says how many more
/// there are.
std::string roster(const Players& players) {
  constexpr std::size_t longest = 180;
  std::map<std::pair<bool, std::uint64_t>, std::string> lines;
  players.each([&](Entity entity, const Player& player, const Seat* seat, const Ready* ready, const Ship*, const Out*) {
    const char* state = seat == nullptr                      ? "CPU"
                        : seat->presence == Presence::absent ? "away"
                        : ready != nullptr                   ? "READY"
                                                             : "...";
    lines[{seat == nullptr, seat != nullptr ? seat->id : entity.id}] = literal(player.name) + "\t" + state;
  });
  std::string list;
  int left_out = 0;
  for (const auto& [rank, line] : lines) {
    if (list.size() > longest) {
      ++left_out;
    } else {
      list += (list.empty() ? "" : "\n") + line;
    }
  }
  return left_out > 0 ? list + "\n+" + std::to_string(left_out) : list;
}

void update_shared(Query<Text, const Readout, Not<OnlyFor>> readouts, Players players, const Race& race,
                   const Screens& screens, const ScreenOptions& options, const Time& time) {
  readouts.each([&](Text& text, const Readout& readout) {
    const int left = seconds_left(screens, time);
    const std::string count = std::to_string(left);
    if (readout.shows == Reading::roster) text.text = roster(players);
    if (readout.shows == Reading::count) text.text = count;
    if (readout.shows == Reading::progress) text.text = metres(race.lead) + "\n" + minutes_and_seconds(left);
    if (readout.shows == Reading::lobby_prompt)
      text.text = left > 0 ? "[A] Ready    [B] Not yet    Starting in " + count : "Press [A] when you are ready";
    if (readout.shows == Reading::results_prompt)
      text.text = options.autostart ? "Next race in " + count : "[A] Race again";
  });
}

void give_readouts(Added<With<Seat>> joined, Commands& commands) {
  for (const auto& [avatar] : joined) {
    commands.spawn(OnlyFor{avatar}, Readout{Reading::points}, OnScreen{Anchor::bottom_left, {8, 0}}, Text{.size = 54});
    commands.spawn(OnlyFor{avatar}, Readout{Reading::notice}, OnScreen{Anchor::top, {0, 60}}, Text{.size = 26},
                   Panel{.accent = coral});
  }
}

void show_points(Text& text, const Player& player, const Ship* ship) {
  const bool scoring = ship != nullptr && !ship->grounded;
  text.text = std::to_string(player.score) + (scoring ? "  +" + std::to_string(points_for(ship->throttle)) : "");
  text.colour = !scoring ? rgb(0xffffff) : ship->throttle == Throttle::boost ? rgb(0xff9a3d) : gold;
}

std::string notice(const Out* out, bool only_rivals_left) {
  const std::string state = out != nullptr ? "Out at " + metres(out->distance) : "You join the next round";
  return only_rivals_left ? state + "\n[START] End the round" : state;
}

void update_personal(Query<Text, const Readout, const OnlyFor> readouts, Players players,
                     Query<With<Ship>, With<Seat>> people, const Screens& screens, Commands& commands) {
  readouts.each([&](Entity entity, Text& text, const Readout& readout, const OnlyFor& only) {
    const auto* player = players.get<Player>(only.avatar);
    if (player == nullptr) return commands.destroy(entity);
    const auto* ship = players.get<Ship>(only.avatar);
    text.text = {};
    if (screens.current != Screen::playing) return;
    if (readout.shows == Reading::points) show_points(text, *player, ship);
    if (readout.shows == Reading::notice && ship == nullptr)
      text.text = notice(players.get<Out>(only.avatar), people.empty());
  });
}

}  // namespace

void add_hud(Game& game) {
  // Nobody reads faster than this, and each new text is sent to everyone.
  const SystemOptions now_and_then{.every = 4};
  game.add_system(Phase::presentation, "give_readouts", give_readouts);
  game.add_system(Phase::presentation, "update_shared", update_shared, now_and_then);
  game.add_system(Phase::presentation, "update_personal", update_personal, now_and_then);
}

}  // namespace tickhall::runway
