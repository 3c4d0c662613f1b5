// The behaviour trees of enemies and guards.
#include <numbers>

#include <tickhall/behaviour_tree.hpp>

#include "games/waves/arena.hpp"

namespace tickhall::waves {
namespace {

constexpr float archer_distance = 4.5F;
constexpr float formation_radius = 1.25F;
/// The share of the gap to its wanted velocity that a walker closes in a second. Low enough for hits to shove it.
constexpr float agility = 7;

using Defenders = Query<const Position, const Defender, Optional<const Turret>, Optional<const Hero>, Not<Down>>;

/// What one character's tasks work with.
struct Actor {
  Entity self;
  Vec3 place;
  Blackboard& board;
  Enemy enemy;
  const Guard* guard;
  Weapon* weapon;
  const Defenders& defenders;
  const Arena& arena;
  Routes& routes;
  const Emit<Hit>& hit;
  const Emit<Cue>& cue;
  /// The answer: where to walk, at full speed if its length is 1.
  Vec3 heading{0};
};

using NpcTree = BehaviourTree<Actor>;

struct Minds {
  static constexpr Kind tickhall_kind = Kind::resource;

  std::array<NpcTree, 3> trees;  ///< By Mind.
};

/// To the edge of the target, which is far off once it has fallen.
float gap_to_target(const Actor& actor) {
  const auto* position = actor.defenders.get<Position>(actor.board.target);
  if (position == nullptr) return 1e9F;
  return apart(actor.place, position->vec()) - actor.defenders.get<Defender>(actor.board.target)->radius;
}

bool spots_prey(Actor& actor) {
  float nearest = actor.enemy.sight;
  const FlowField& obstacles = actor.weapon != nullptr ? actor.arena.sight : actor.arena.ground;
  actor.board.target = {};
  actor.defenders.each(
      [&](Entity entity, const Position& position, const Defender& defender, const Turret* turret, const Hero*) {
        const float gap = apart(actor.place, position.vec()) - defender.radius;
        if (gap >= nearest || (turret != nullptr && !actor.enemy.wrecks)) return;
        if (!obstacles.in_sight(actor.place, position.vec())) return;
        nearest = gap;
        actor.board.target = entity;
        actor.board.place = position.vec();
      });
  return static_cast<bool>(actor.board.target);
}

bool in_reach(Actor& actor) { return gap_to_target(actor) <= actor.enemy.reach; }
bool too_close(Actor& actor) { return gap_to_target(actor) < archer_distance; }

Outcome walk(Actor& actor, Vec3 heading) {
  actor.heading = heading;
  return Outcome::success;
}

Outcome stand(Actor& actor) { return walk(actor, Vec3(0)); }
Outcome chase(Actor& actor) { return walk(actor, towards(actor.place, actor.board.place)); }
Outcome back_off(Actor& actor) { return walk(actor, towards(actor.board.place, actor.place)); }
Outcome march(Actor& actor) { return walk(actor, actor.arena.ground.direction(actor.place)); }

/// The warning that gives a player time to step away.
Outcome wind_up(Actor& actor) {
  actor.cue({Moment::wind_up, actor.place, actor.self});
  return Outcome::success;
}

Outcome strike(Actor& actor) {
  if (gap_to_target(actor) <= actor.enemy.reach + 0.3F) actor.hit({actor.board.target, actor.self, actor.enemy.damage});
  return Outcome::success;
}

Outcome loose_arrow(Actor& actor) {
  if (actor.weapon == nullptr || !spots_prey(actor)) return Outcome::failure;
  actor.weapon->aim = towards(actor.place, actor.board.place);
  return Outcome::success;
}

/// Guards spread evenly round their leader, and close up where there is no room.
bool finds_post(Actor& actor) {
  const auto* leader = actor.guard != nullptr ? actor.defenders.get<Hero>(actor.guard->leader) : nullptr;
  if (leader == nullptr) return false;
  const Vec3 centre = actor.defenders.get<Position>(actor.guard->leader)->vec();
  const float turns = static_cast<float>(actor.guard->rank) / std::max(static_cast<float>(leader->guards), 1.0F);
  const Vec3 post = centre + compass(2 * std::numbers::pi_v<float> * turns) * formation_radius;
  const FlowField& ground = actor.arena.ground;
  actor.board.place = ground.cost(ground.grid().cell_at(post)) != FlowField::blocked ? post : centre;
  return true;
}

bool at_post(Actor& actor) { return apart(actor.place, actor.board.place) < 0.15F; }

Outcome go_to_post(Actor& actor) {
  const float haste = std::min(apart(actor.place, actor.board.place) / 1.5F, 1.0F);
  return walk(actor, actor.routes.direction(actor.arena, actor.place, actor.board.place) * haste);
}

Minds make_minds(const Time& time) {
  using T = NpcTree;
  const auto attack = [&](float cooldown, float warning, Outcome (*blow)(Actor&)) {
    return T::cooldown(time.ticks(cooldown),
                       T::sequence({T::task(wind_up), T::wait(time.ticks(warning)), T::task(blow)}));
  };
  const T brawl = T::selector({T::sequence({T::check(in_reach), attack(0.8F, 0.3F, strike)}), T::task(chase)});
  const T snipe = T::selector(
      {attack(4, 0.4F, loose_arrow), T::sequence({T::check(too_close), T::task(back_off)}), T::task(stand)});
  return {{T::selector({T::sequence({T::check(spots_prey), brawl}), T::task(march)}),
           T::selector({T::sequence({T::check(spots_prey), snipe}), T::task(march)}),
           T::sequence({T::check(finds_post), T::invert(T::check(at_post)), T::task(go_to_post)})}};
}

void rank_guards(Query<Guard> guards, Query<Hero> heroes) {
  heroes.each([&](Entity avatar, Hero& hero) {
    hero.guards = 0;
    guards.each([&](Guard& guard) {
      if (guard.leader == avatar) guard.rank = hero.guards++;
    });
  });
}

void think(Query<Behaviour, Blackboard, Velocity, const Npc, const Position, Optional<const Enemy>,
                 Optional<const Guard>, Optional<Weapon>>
               npcs,
           Defenders defenders, const Minds& minds, const Arena& arena, Routes& routes, const Screens& screens,
           const Time& time, Emit<Hit> hit, Emit<Cue> cue) {
  npcs.each([&](Entity self, Behaviour& behaviour, Blackboard& board, Velocity& velocity, const Npc& npc,
                const Position& position, const Enemy* enemy, const Guard* guard, Weapon* weapon) {
    Actor actor{
        self, position.vec(), board, enemy != nullptr ? *enemy : Enemy{}, guard, weapon, defenders, arena, routes, hit,
        cue};
    if (playing(screens)) minds.trees[static_cast<std::size_t>(npc.mind)].run(behaviour, time.tick, actor);
    const Vec3 change = (actor.heading * npc.speed - flat(velocity.vec())) * std::min(agility * time.step, 1.0F);
    if (glm::length(change) > 1e-3F) velocity += change;
  });
}

}  // namespace

void add_npcs(Game& game) {
  game.world().singleton<Minds>() = make_minds(game.world().singleton<Time>());
  game.add_system(Phase::movement, "rank_guards", rank_guards);
  game.add_system(Phase::movement, "think", think);
}

}  // namespace tickhall::waves
