// One tick of an avatar with a Character, Actions or both. It is all that a client predicts of those.
#pragma once

#include <tickhall/fields.hpp>

#include "motion/character.hpp"

namespace tickhall::detail::motion {

/// What the game has given an avatar. Any part may be null.
struct Actor {
  Entity entity;
  const Character* character = nullptr;
  const Motion* motion = nullptr;
  const Actions* actions = nullptr;
};

/// What a tick changes. Without a Character, `body` only says where it is.
struct ActorState {
  CharacterState body;
  ActionState actions;
  Counters counters;
};

/// Names one use of an action, whenever its input reaches the server.
struct UseKey {
  std::uint8_t action = 0;
  std::uint8_t press = 0;
  std::uint16_t repeat = 0;

  template <class Named>
  static UseKey of(const Named& named) {
    return {named.action, named.press, named.repeat};
  }
  friend bool operator==(const UseKey&, const UseKey&) = default;
};

/// Whether no later use can have that key.
inline bool is_past(const ActionMemory& memory, UseKey key) {
  return memory.press == key.press ? memory.repeat > key.repeat
                                   : static_cast<std::int8_t>(memory.press - key.press) > 0;
}

struct Use {
  UseKey key;
  Vector way{0};
};

using Uses = FixedArray<Use, decltype(Actions::list)::capacity()>;

/// The scenery's time is the tick that is being computed. `bumps` may be null.
Uses step_actor(const Actor& actor, const Controls& controls, const Scenery& scenery, ActorState& state,
                std::vector<Bump>* bumps);

}  // namespace tickhall::detail::motion
