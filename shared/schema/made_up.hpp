// Random values for the fields of a command, for players that know only its descriptor.
#pragma once

#include <tickhall/ecs/entity.hpp>
#include <tickhall/random.hpp>

#include "schema/descriptor.hpp"

namespace tickhall::detail {

/// The JSON of a command whose entities are all `entity`. Small numbers are the ones that mean something to most
/// games. `wildness` is the chance that a value is instead one that only a cheating client would send.
std::string make_up_command(const Descriptor& command, Entity entity, Rng& random, float wildness = 0);

}  // namespace tickhall::detail
