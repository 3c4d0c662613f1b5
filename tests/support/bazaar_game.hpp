// A game with a bug of each kind, chosen by `--set bug=NAME`, or else by the variable BAZAAR_BUG, which stands in for
// another build. A scores a point. Near the stall, Buy costs gold; near the lamp, B picks it up; Y sets the bug off.
#pragma once

#include <tickhall/game.hpp>

namespace tickhall::test {

void set_up_bazaar(Game& game);

inline constexpr GameDefinition bazaar_game{"bazaar", set_up_bazaar};

}  // namespace tickhall::test
