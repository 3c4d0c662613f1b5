#include "games/waves/shops.hpp"

#include "games/waves/arena.hpp"
#include "games/waves/art.hpp"

namespace tickhall::waves {
namespace {

/// What an upgrade adds. Adding, not setting, keeps a level's own weapons in proportion.
struct Upgrade {
  int price = 0;
  int barrels = 0;
  int damage = 0;
  float range = 0;
  float haste = 1;
};

constexpr std::array<Upgrade, 5> weapon_upgrades{{{25, 1, 0}, {45, 1, 0}, {70, -1, 1, 1}, {100, 1, 0}, {140, 0, 1, 1}}};
constexpr std::array<Upgrade, 4> turret_upgrades{
    {{10, 0, 0, 0.5F, 1.7F}, {20, 1, 0, 0.5F}, {40, 0, 1, 0.5F}, {70, 1, 0, 0.5F, 1.2F}}};
constexpr int repair_price = 8;
constexpr int guard_price = 20;
constexpr int max_guards = 3;

const Upgrade* next_upgrade(std::span<const Upgrade> upgrades, std::size_t level) {
  return level >= 1 && level <= upgrades.size() ? &upgrades[level - 1] : nullptr;
}

void upgrade(Weapon* weapon, std::uint8_t& level, std::span<const Upgrade> upgrades) {
  const Upgrade& bought = *next_upgrade(upgrades, level++);
  if (weapon == nullptr) return;
  weapon->barrels = static_cast<std::uint8_t>(weapon->barrels + bought.barrels);
  weapon->damage = static_cast<std::uint8_t>(weapon->damage + bought.damage);
  weapon->range += bought.range;
  weapon->seconds /= bought.haste;
}

void hire_guard(Entity avatar, const Hero& hero, Vec3 place, const Arena& arena, Commands& commands) {
  const Entity guard = arena.spawn(commands, AssetId("guard"), flat(place));
  commands.add(guard, Guard{avatar}, Belongs{avatar}, Sprite{AssetId(dyed("guard", hero.slot % max_heroes)), 0.95F});
}

void visit_shops(Query<Hero, const Position, Optional<const Down>> heroes, Query<const Position, With<Turret>> turrets,
                 Query<const Position, Generator> generators, const Screens& screens, const Time& time, Emit<Cue> cue) {
  heroes.each([&](Entity avatar, Hero& hero, const Position& position, const Down* down) {
    float nearest = shop_radius;
    Entity shop;
    const auto consider = [&](Entity building, const Position& door) {
      if (apart(position.vec(), door.vec()) > nearest) return;
      nearest = apart(position.vec(), door.vec());
      shop = building;
    };
    if (playing(screens) && down == nullptr) {
      turrets.each(consider);
      generators.each(consider);
    }
    if (std::exchange(hero.shop, shop) != shop) hero.shop_ticks = 0;
    if (!shop || shop_is_open(hero, time)) return;
    ++hero.shop_ticks;
    if (shop_is_open(hero, time)) cue({Moment::opened, position.vec(), avatar});
  });
}

void buy(Query<Hero, const Input, const Position> heroes, Query<Health, const Position, Optional<Turret>> buildings,
         Query<Weapon> weapons, const Arena& arena, const Time& time, Emit<Cue> cue, Commands& commands) {
  heroes.each([&](Entity avatar, Hero& hero, const Input& input, const Position& position) {
    if (!shop_is_open(hero, time) || !buildings.contains(hero.shop)) return;
    for (const Ware ware : all_wares) {
      if (!pressed(input, button_for(ware))) continue;
      Health& health = *buildings.edit<Health>(hero.shop);
      auto* turret = buildings.edit<Turret>(hero.shop);
      const std::optional<int> cost = price(ware, hero, health, turret);
      if (!cost || *cost > hero.gold) return cue({Moment::refused, position.vec(), avatar});
      hero.gold -= *cost;
      if (ware == Ware::repair) {
        health.lost = turret != nullptr ? 0 : std::max(health.lost - health.most / 4, 0);
        commands.remove<Down>(hero.shop);
      } else if (ware == Ware::guard) {
        hire_guard(avatar, hero, position.vec(), arena, commands);
      } else if (turret != nullptr) {
        upgrade(weapons.edit<Weapon>(hero.shop), turret->level, turret_upgrades);
      } else {
        upgrade(weapons.edit<Weapon>(avatar), hero.weapon_level, weapon_upgrades);
      }
      cue({Moment::bought, buildings.get<Position>(hero.shop)->vec(), avatar});
    }
  });
}

}  // namespace

std::optional<int> price(Ware ware, const Hero& hero, const Health& building, const Turret* turret) {
  const bool wrecked = share_left(building) == 0;
  if (ware == Ware::repair) {
    if (building.lost == 0 || (wrecked && turret == nullptr)) return std::nullopt;
    return repair_price;
  }
  if (ware == Ware::guard) {
    if (turret != nullptr || hero.guards >= max_guards) return std::nullopt;
    return guard_price + 10 * hero.guards;
  }
  const Upgrade* next = turret != nullptr ? next_upgrade(turret_upgrades, turret->level)
                                          : next_upgrade(weapon_upgrades, hero.weapon_level);
  if (next == nullptr || wrecked) return std::nullopt;
  return next->price;
}

void add_shops(Game& game) {
  game.add_system(Phase::scoring, "visit_shops", visit_shops);
  game.add_system(Phase::scoring, "buy", buy);
}

}  // namespace tickhall::waves
