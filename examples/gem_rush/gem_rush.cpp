// Gem rush: two sides gather gems, and spend them at the stall. It is played with a mouse alone or a pad alone.
#include <gem_rush.hpp>

#include <tickhall/actions.hpp>
#include <tickhall/aim.hpp>
#include <tickhall/chat.hpp>
#include <tickhall/identity.hpp>
#include <tickhall/this_game.hpp>
#include <tickhall/widgets.hpp>

using namespace tickhall;
using namespace gems;

namespace {

constexpr Vec3 reach{12, 0, 6.5F};
constexpr Vec3 stall_place{0, 0.5F, -6};
constexpr Colour gold = rgb(0xFFD23F);
constexpr int lamp_price = 8;

int boots_price(const Purse& purse) { return 3 + 2 * purse.boots; }
Colour colour_of(const Team& team) { return team.id == 1 ? rgb(0xFF7A59) : rgb(0x58B7FF); }

Entity open_menu(Commands& commands, Entity avatar, const char* title) {
  return commands.spawn(Menu{.columns = 2, .width = 440}, OnlyFor{avatar}, Panel{title, rgb(0x0B141C, 240), gold});
}

void open_lobby(Added<Seat> joined, Query<const Player> players, Commands& commands) {
  for (const auto& [avatar, seat] : joined) {
    const Entity menu = open_menu(commands, avatar, "Gem rush");
    const auto side = static_cast<std::int16_t>(seat.number % 2);
    commands.add(avatar, Miner{.menu = menu}, Team{static_cast<std::uint16_t>(side + 1)}, NameTag{1.2F});
    commands.spawn(MenuItem{menu, 0, 2, 52},
                   Text{"Gather gems for your side, and spend them at the stall. What you buy is yours for good.", 18,
                        rgb(0xC5D2DA), false});
    commands.spawn(MenuItem{menu, 1, 2}, Does{Deed::name}, TextField{"Name", players.get<Player>(avatar)->name});
    commands.spawn(MenuItem{menu, 2, 2, 38}, Does{Deed::side}, ListBox{{{"Embers"}, {"Frosts"}}, side});
    commands.spawn(MenuItem{menu, 3}, Does{Deed::tag}, Toggle{"Name tag", true});
    commands.spawn(MenuItem{menu, 4}, Does{Deed::enter}, PushButton{"Start digging"});
  }
}

Entity open_shop(Commands& commands, Entity avatar) {
  const Entity menu = open_menu(commands, avatar, "The stall");
  commands.spawn(MenuItem{menu, 0, 1, 60}, Does{Deed::boots}, PushButton{});
  commands.spawn(MenuItem{menu, 1, 1, 60}, Does{Deed::lamp}, PushButton{});
  commands.spawn(MenuItem{menu, 2, 2}, Does{Deed::leave}, PushButton{"Back to the gems"});
  return menu;
}

void enter(Commands& commands, Entity avatar, Miner& miner, const Team& team) {
  miner.goal = {team.id == 1 ? -8 : 8, 0.5F, 3};
  commands.add(avatar, Position::of(miner.goal), Pointer{},
               Shape{ShapeKind::capsule, {0.8F, 1.2F, 0.8F}, colour_of(team), Finish::glossy});
  commands.spawn(OnlyFor{avatar}, Attached{.parent = avatar, .ends_with_parent = true}, Readout{},
                 OnScreen{Anchor::top_left}, Panel{.accent = gold}, Text{.size = 20});
}

/// The room has dropped any choice that its sender was not offered. A price is still the game's to check.
void choose(Events<Chose> choices, Query<const Does> widgets, Query<Miner, Team, Player, Purse> miners,
            Commands& commands) {
  for (const Chose& choice : choices) {
    if (!miners.contains(choice.sender)) continue;
    Miner& miner = *miners.edit<Miner>(choice.sender);
    Purse& purse = *miners.edit<Purse>(choice.sender);
    const auto pay = [&](int price) { return purse.coins >= price && (purse.coins -= price, true); };
    const Deed deed = widgets.get<Does>(choice.widget)->deed;
    if (!miner.menu) continue;
    if (deed == Deed::side) miners.edit<Team>(choice.sender)->id = static_cast<std::uint16_t>(choice.index + 1);
    if (deed == Deed::name && !choice.text.empty()) miners.edit<Player>(choice.sender)->name = choice.text.view();
    if (deed == Deed::tag)
      choice.on ? commands.add(choice.sender, NameTag{1.2F}) : commands.remove<NameTag>(choice.sender);
    if (deed == Deed::boots && pay(boots_price(purse))) ++purse.boots;
    if (deed == Deed::lamp && !purse.lamp) purse.lamp = pay(lamp_price);
    if (deed == Deed::enter) enter(commands, choice.sender, miner, *miners.get<Team>(choice.sender));
    if (deed == Deed::enter || deed == Deed::leave) commands.destroy(std::exchange(miner.menu, {}));
  }
}

void walk(Query<Miner, Position, const Input, const Pointer, const Purse> miners, Query<With<Stall>> stalls,
          const Time& time, Commands& commands) {
  miners.each([&](Entity avatar, Miner& miner, Position& position, const Input& input, const Pointer& pointer,
                  const Purse& purse) {
    const std::optional<Vec3> spot = on_plane(pointer, {0, 0.5F, 0});
    if (pressed(input, Button::a) && !miner.menu && stalls.contains(pointer.target))
      miner.menu = open_shop(commands, avatar);
    if (held(input, Button::a) && spot && !miner.menu) miner.goal = *spot;
    if (const Vec2 stick = direction(input); stick != Vec2{0})
      miner.goal = position + Vec3{stick.x, 0, -stick.y} / 4.0F;
    miner.goal = glm::clamp(miner.goal, Vec3{-reach.x, 0.5F, stall_place.z + 1.6F}, reach + Vec3{0, 0.5F, 0});
    const Vec3 way = miner.goal - position;
    const float stride = (5 + static_cast<float>(std::min(purse.boots, 8))) * time.step;
    position += way * (stride / std::max(glm::length(way), stride));
    commands.add(avatar, Beam{miner.goal, {}, 0.06F, rgb(0xFFFFFF, 110)});
    if (purse.lamp) commands.add(avatar, Glow{2.4F, rgb(0xFFD23F, 90)});
  });
}

void gather(Query<const Position, Player, Purse, With<Miner>> miners, Query<const Position, With<Gem>> gems,
            Random& random, Commands& commands, Emit<Burst> burst, Emit<Sound> sound) {
  gems.each([&](Entity gem, const Position& place) {
    const Entity finder = miners.find([&](const Position& position, const Player&, const Purse& purse) {
      return glm::distance(position.vec(), place.vec()) < (purse.lamp ? 1.8F : 0.9F);
    });
    if (!finder) return;
    ++miners.edit<Player>(finder)->score;
    ++miners.edit<Purse>(finder)->coins;
    ++miners.edit<Purse>(finder)->gathered;
    burst({.position = place, .colour = rgb(0x7DFFB0)});
    sound({.sound = AssetId("gem"), .avatar = finder});
    commands.destroy(gem);
  });
  if (gems.count() < 14) {
    commands.spawn(Gem{}, Position{random.between(-reach.x, reach.x), 0.5F, random.between(-4, reach.z)},
                   Glow{0.8F, rgb(0x7DFFB0, 120)},
                   Shape{ShapeKind::gem, {0.6F, 0.8F, 0.6F}, rgb(0x4BE38A), Finish::glossy});
  }
}

void price_wares(Query<PushButton, MenuItem, const Does> wares, Query<const OnlyFor> menus, Query<const Purse> purses) {
  wares.each([&](PushButton& button, MenuItem& item, const Does& does) {
    const OnlyFor* customer = menus.get<OnlyFor>(item.menu);
    const Purse* purse = customer != nullptr ? purses.get<Purse>(customer->avatar) : nullptr;
    if (purse == nullptr || (does.deed != Deed::boots && does.deed != Deed::lamp)) return;
    const int price = does.deed == Deed::boots ? boots_price(*purse) : lamp_price;
    const bool owned = does.deed == Deed::lamp && purse->lamp;
    button.label =
        (does.deed == Deed::boots ? "Faster boots\t" : "Gem lamp\t") + (owned ? "Yours" : std::to_string(price));
    item.enabled = !owned && purse->coins >= price;
  });
}

void write_readouts(Query<Text, const OnlyFor, With<Readout>> readouts, Query<Text, const Ranking> boards,
                    Query<const Purse> purses) {
  readouts.each([&](Text& text, const OnlyFor& only) {
    if (const Purse* purse = purses.get<Purse>(only.avatar))
      text.text = std::to_string(purse->coins) + " to spend\n[RS] Point   [Go] Go there, or shop";
  });
  boards.each([](Text& text, const Ranking& ranking) {
    std::string lines;
    for (const RankedPlayer& place : ranking.places)
      lines += (lines.empty() ? "" : "\n") + literal(place.name) + "\t" + std::to_string(static_cast<int>(place.value));
    text.text = lines.empty() ? "Nobody yet" : lines;
  });
}

void set_up(Game& game) {
  add_chat(game, {.teams = true});
  name_action(game, Button::a, "Go", "Mouse Left");
  game.assets().add_synth("gem", melody("E5 B5", {.seconds = 0.05F, .volume = 0.25F}));
  World& world = game.world();
  world.spawn(Sky{.top = rgb(0x0D1526), .horizon = rgb(0x16233A)});
  world.spawn(Position{0, 0, 0.4F}, Camera{.offset = {0, 21, 12}, .field_of_view = 42});
  world.spawn(Position{0, -0.6F, 0},
              Shape{ShapeKind::box, {26, 1, 15}, rgb(0x3B4A63), Finish::matte, Pattern::checker});
  world.spawn(Stall{}, Position::of(stall_place),
              Shape{ShapeKind::box, {3, 1.2F, 1.6F}, rgb(0xB07A45), Finish::matte, Pattern::bricks});
  world.spawn(Stall{}, Position::of(stall_place + Vec3{0, 1.3F, 0}),
              Shape{ShapeKind::pyramid, {3.8F, 1.2F, 2.2F}, gold}, Floating{.height = 0.9F}, Text{"Stall", 18});
  world.spawn(OnScreen{Anchor::top_right}, Panel{.title = "This room", .accent = gold},
              Scoreboard{.rows = 6, .size = 17});
  world.spawn(OnScreen{Anchor::bottom_right}, Panel{.title = "Best ever", .accent = gold}, Text{.size = 17},
              best_by(&Purse::gathered, 3));

  game.add_system(Phase::input, "open_lobby", open_lobby);
  game.add_system(Phase::input, "choose", choose);
  game.add_system(Phase::movement, "walk", walk);
  game.add_system(Phase::scoring, "gather", gather);
  game.add_system(Phase::presentation, "price_wares", price_wares);
  game.add_system(Phase::presentation, "write_readouts", write_readouts);
}

}  // namespace

const GameDefinition tickhall::this_game{"gem-rush", set_up, "gather gems, and spend them at the stall"};
