// The entity component system: everything needed to hold a world and write systems for it.
#pragma once

#include <tickhall/ecs/commands.hpp>
#include <tickhall/ecs/entity.hpp>
#include <tickhall/ecs/events.hpp>
#include <tickhall/ecs/kind.hpp>
#include <tickhall/ecs/query.hpp>
#include <tickhall/ecs/reactive.hpp>
#include <tickhall/ecs/system.hpp>
#include <tickhall/ecs/terms.hpp>
#include <tickhall/ecs/world.hpp>
