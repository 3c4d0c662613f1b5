#include "support/party_game.hpp"

#include <sstream>

#include <tickhall/actions.hpp>
#include <tickhall/aim.hpp>
#include <tickhall/chat.hpp>
#include <tickhall/identity.hpp>
#include <tickhall/level.hpp>
#include <tickhall/widgets.hpp>

namespace tickhall::test {
namespace {

template <bool Points>
void welcome_guests(Added<Seat> joined, Commands& commands) {
  for (const auto& [avatar, seat] : joined) {
    commands.add(avatar, Position{0, 1, 4}, Rotation{}, party::Tally{},
                 Team{static_cast<std::uint16_t>(seat.number % 2 + 1)},
                 Shape{ShapeKind::capsule, {0.8F, 2, 0.8F}, rgb(0xff7a59)});
    Points ? commands.add(avatar, Pointer{}) : commands.add(avatar, Aim{}, AimCamera{}, Crosshair{});
  }
}

void take_commands(Events<party::Count> counts, Events<party::Earn> earnings,
                   Query<party::Tally, Optional<party::Wallet>> guests, party::Bank& bank) {
  for (const party::Count& count : counts) {
    party::Tally& tally = *guests.edit<party::Tally>(count.sender);
    tally = {count.number, tally.count + 1, tally.faults + (count.number <= tally.last ? 1 : 0)};
  }
  for (const party::Earn& earn : earnings) {
    party::Wallet* wallet = guests.edit<party::Wallet>(earn.sender);
    if (wallet == nullptr || earn.coins < 0 || earn.coins > 1000) continue;
    wallet->coins += earn.coins;
    bank.paid += earn.coins;
  }
}

void open_menus(Query<const Input, Optional<Aim>> guests, Commands& commands) {
  guests.each([&](Entity avatar, const Input& input, Aim* aim) {
    if (pressed(input, Button::a) && aim != nullptr) set_aim(*aim, 90);
    if (!pressed(input, Button::y)) return;
    const Entity menu = commands.spawn(Menu{.columns = 2}, OnlyFor{avatar}, Panel{.title = "Party"});
    commands.spawn(MenuItem{menu, 0}, Toggle{"Hat"});
    commands.spawn(MenuItem{menu, 1}, PushButton{"Close"});
    commands.spawn(MenuItem{menu, 2, 2}, ListBox{{{"Red"}, {"Green"}, {"Blue"}}, -1, 2});
    commands.spawn(MenuItem{menu, 3, 2}, TextField{"Motto", "", 8});
  });
}

void take_choices(Events<Chose> choices, Query<Player> players, Query<const MenuItem, With<PushButton>> buttons,
                  Commands& commands) {
  for (const Chose& choice : choices) {
    ++players.edit<Player>(choice.sender)->score;
    if (const MenuItem* button = buttons.get<MenuItem>(choice.widget)) commands.destroy(button->menu);
  }
}

bool keep_it_polite(const Player& /*speaker*/, std::string& text) {
  if (const std::size_t at = text.find("darn"); at != std::string::npos) text.replace(at, 4, "****");
  return text.find("spam") == std::string::npos;
}

/// Each line names a file to load and show.
void show_files(Game& game, const std::string& lines) {
  std::istringstream list(lines);
  for (std::string file; std::getline(list, file);) {
    if (file.ends_with(".ogg")) {
      game.world().spawn(SoundLoop{game.assets().load_music("music", file)});
    } else if (file.ends_with(".glb")) {
      game.world().spawn(Position{0, 3, 0}, Model{game.assets().load_character("statue", file, 6)},
                         Animation{AssetId("run")});
    } else {
      (*Level::load(game, {}, {file})).spawn(game.world());
    }
  }
}

}  // namespace

void set_up_party(Game& game) {
  if (game.level()) show_files(game, game.level()->text);
  game.use<party::PartySchema>();
  game.limit_seats(game.option("seats", 64, 1, 64));
  add_chat(game, {.teams = true, .filter = keep_it_polite});
  name_action(game, Trigger::right, "Fire", "Mouse Left");
  game.world().spawn(best_by(&party::Wallet::coins, 2), party::Menu{7});
  game.world().spawn(Position{0, -0.5F, 0},
                     Shape{ShapeKind::box, {40, 1, 40}, rgb(0x55657a), Finish::matte, Pattern::grid});
  game.world().spawn(Position{}, Camera{.offset = {0, 12, 12}});
  game.add_system(Phase::input, "welcome_guests",
                  game.flag("pointer") ? &welcome_guests<true> : &welcome_guests<false>);
  game.add_system(Phase::input, "take_commands", take_commands);
  game.add_system(Phase::input, "open_menus", open_menus);
  game.add_system(Phase::input, "take_choices", take_choices);
}

}  // namespace tickhall::test
