// Characters and actions that answer at once, and shots that land: call add_characters, then give entities a Character,
// Actions, a Collider, a Path or Hitboxes. See docs/characters.md, docs/actions.md and docs/shooting.md.
#pragma once

#include <tickhall/character_data.hpp>
#include <tickhall/detail/physics.hpp>
#include <tickhall/game.hpp>
#include <tickhall/rewind.hpp>

namespace tickhall::inline engine {

/// Paths, projectiles and characters move, and actions are used, at the start of Phase::physics. So write their Input,
/// Velocity or Position before that, and read Acted, Struck and Contact in Phase::scoring.
void add_characters(Game& game);

/// Puts an entity somewhere at rest, and has clients snap there.
void teleport(Commands& commands, Entity entity, Vec3 place);

}  // namespace tickhall::inline engine
