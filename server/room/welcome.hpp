// What a room tells every client about its game.
#pragma once

#include "protocol/messages.hpp"
#include "room/content.hpp"

namespace tickhall::detail {

class Simulation;

/// All but the room's own settings and what differs from client to client.
Welcome describe_game(const Simulation& simulation, const RoomContent& content);

}  // namespace tickhall::detail
