// The components of characters, actions and lag compensation, for a client of your own. A game includes characters.hpp.
#pragma once

#include <tickhall/aim.hpp>
#include <tickhall/components.hpp>
#include <tickhall/detail/action.hpp>
#include <tickhall/detail/character.hpp>
#include <tickhall/detail/rewind.hpp>
