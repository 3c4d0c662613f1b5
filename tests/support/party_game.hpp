// A game that shows plainly what aims, commands, widgets, chat and profiles do.
//
// Each avatar is in team 1 or 2 by its seat's number, and has Aim, or with the option `pointer` a Pointer. A turns its
// aim to a yaw of 90. Y opens a menu with a button, a toggle, a list and a field; each choice scores a point, and the
// button closes it. Chat drops lines with "spam" and stars out "darn". Option: `seats`.
#pragma once

#include <party.hpp>

#include <tickhall/game.hpp>

namespace tickhall::test {

void set_up_party(Game& game);

inline constexpr GameDefinition party_game{"party", set_up_party};

}  // namespace tickhall::test
