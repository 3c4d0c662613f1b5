// Holds a player's choices to the widgets that they were offered.
#pragma once

#include <tickhall/ecs.hpp>
#include <tickhall/widgets.hpp>

namespace tickhall::detail {

/// Whether it is an enabled item of a menu that this player is shown.
bool is_offered(const World& world, Entity widget, Entity avatar);

/// False if the choice is to be dropped. Otherwise the widget gets its new value, and `choice` loses the fields that
/// do not belong to that kind of widget.
bool accept_choice(World& world, Chose& choice);

}  // namespace tickhall::detail
