#include "motion/acting.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tickhall::detail::motion {
namespace {

bool follows_character(const Action& action) { return action.control == On::jump || action.control == On::landing; }

class ActionTick {
 public:
  ActionTick(const Actor& actor, const Controls& controls, const Scenery& scenery, ActorState& state)
      : actor_(actor),
        controls_(controls),
        state_(state),
        now_{static_cast<std::uint32_t>(scenery.tick())},
        rate_(scenery.rate()) {}

  void reload() {
    for (Counter& counter : state_.counters.list) {
      if (counter.value > 0 || !(counter.reload > 0)) {
        counter.full_at = {};
      } else if (counter.full_at == Tick{}) {
        counter.full_at = now_ + ticks_in(counter.reload, rate_);
      } else if (now_ >= counter.full_at) {
        counter = {counter.most, counter.most, counter.reload};
      }
    }
  }

  /// `held` is whether its control is, and `fresh` makes that a press even if it was held before.
  void work(std::size_t index, bool held, bool fresh, Walker& walker) {
    const Action& action = actor_.actions->list[index];
    ActionMemory& memory = state_.actions.list[index];
    const bool pressed = (!std::exchange(memory.held, held) || fresh) && held;
    if (pressed) memory = {memory.ready, memory.rounding, true, static_cast<std::uint8_t>(memory.press + 1)};
    const bool footed = action.needs == Footing::any || (action.needs == Footing::ground) == state_.body.grounded;
    if (!held || !action.allowed || !footed || !affords(action)) return;
    walker.pace *= within(action.pace, 0, 100);
    if (action.drift != Vec3(0)) walker.drift = action.drift;
    if (!(pressed || action.repeats) || now_ < memory.ready) return;

    pay(action);
    // A steady fire keeps its rate, even if its cooldown is no whole number of ticks.
    const double wait =
        within(action.cooldown, 0, 86'400) * rate_ - (now_ == memory.ready ? memory.rounding / 256.0 : 0);
    const double whole = std::max(std::ceil(wait - 0.01), 1.0);
    memory.ready = now_ + static_cast<std::int64_t>(whole);
    memory.rounding = static_cast<std::uint8_t>(within((whole - wait) * 256 + 0.5, 0, 255));
    const Use use{{static_cast<std::uint8_t>(index), memory.press, memory.repeat++}, way_of(action.facing)};
    if (actor_.character != nullptr) push(action, use.way);
    uses.push_back(use);
  }

  Uses uses;

 private:
  bool affords(const Action& action) const {
    if (action.cost == 0 && !action.reloads) return true;
    if (action.counter >= state_.counters.list.size()) return false;
    const Counter& counter = state_.counters.list[action.counter];
    return action.reloads ? counter.value > 0 && counter.value < counter.most : counter.value >= action.cost;
  }

  void pay(const Action& action) {
    if (action.cost == 0 && !action.reloads) return;
    Counter& counter = state_.counters.list[action.counter];
    const int left = std::min<int>(counter.value - action.cost, std::max(counter.value, counter.most));
    // A rest that pays for no further use would never reload.
    const bool useful = std::ranges::any_of(actor_.actions->list, [&](const Action& other) {
      return other.counter == action.counter && other.cost > 0 && other.cost <= left;
    });
    counter.value =
        static_cast<std::int16_t>(action.reloads || (!useful && action.cost > 0 && counter.reload > 0) ? 0 : left);
  }

  Vector way_of(Facing facing) const {
    const Steering steering = actor_.character != nullptr ? actor_.character->steering : Steering::world;
    const Vector faced = unit_or({state_.body.facing.x, 0, state_.body.facing.y}, {0, 0, -1});
    const Vector ahead = controls_.aim != nullptr ? controls_.heading() : faced;
    const bool side = steering == Steering::side;
    const Vec2 right = controls_.input.right;
    switch (facing) {
      case Facing::aim:
        return controls_.aim != nullptr ? controls_.aim_direction() : faced;
      case Facing::left_stick:
        return unit_or(controls_.steered(steering), ahead);
      case Facing::right_stick:
        return unit_or(side ? Vector(right, 0) : Vector(right.x, 0, -right.y), ahead);
      case Facing::pointer: {
        const Vec3 place = state_.body.position;
        const std::optional<Vec3> spot = controls_.pointer != nullptr
                                             ? on_plane(*controls_.pointer, place, side ? Vec3(0, 0, 1) : Vec3(0, 1, 0))
                                             : std::nullopt;
        return unit_or(within(spot.value_or(place) - place, farthest), ahead);
      }
      case Facing::world:
        return {0, 0, -1};
      default:
        return ahead;
    }
  }

  void push(const Action& action, Vector way) {
    if (action.impulse == Vec3(0)) return;
    const Vector change = axes_along(way) * within(action.impulse, fastest);
    const std::int64_t dash = ticks_in(action.dash, rate_);
    state_.body.velocity = dash > 0 ? change : within(Vector(state_.body.velocity) + change, fastest);
    if (dash > 0) state_.body.dash_end = now_ + (dash - 1);
  }

  const Actor& actor_;
  const Controls& controls_;
  ActorState& state_;
  Tick now_;
  int rate_;
};

}  // namespace

Uses step_actor(const Actor& actor, const Controls& controls, const Scenery& scenery, ActorState& state,
                std::vector<Bump>* bumps) {
  ActionTick tick(actor, controls, scenery, state);
  Walker walker{actor.entity, actor.character, actor.motion};
  const std::size_t count = actor.actions != nullptr ? actor.actions->list.size() : 0;
  // It never shrinks, so that the names of uses do not come round again.
  state.actions.list.resize(std::max(state.actions.list.size(), count));
  tick.reload();
  const bool controlled = actor.character == nullptr || actor.character->controlled;
  for (std::size_t index = 0; index < count; ++index) {
    const Action& action = actor.actions->list[index];
    const bool was_held = state.actions.list[index].held;
    const bool held = controls.holds(action.control, was_held) || controls.holds(action.other_control, was_held);
    if (!follows_character(action)) tick.work(index, controlled && held, false, walker);
  }
  if (actor.character == nullptr) return tick.uses;

  const Stride stride = step_character(walker, controls, scenery, state.body, bumps);
  for (std::size_t index = 0; index < count; ++index) {
    const Action& action = actor.actions->list[index];
    if (follows_character(action))
      tick.work(index, action.control == On::jump ? stride.jumped : stride.landed, true, walker);
  }
  return tick.uses;
}

}  // namespace tickhall::detail::motion
