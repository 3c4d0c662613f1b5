// What a room tells every client about its game.
#pragma once

#include "protocol/messages.hpp"

namespace tickhall::detail {

class Simulation;

/// All that its clients need.
Result<Shipment> shipment_for(const Simulation& simulation, Bytes descriptors);

/// All but the room's own settings and what differs from client to client.
Welcome describe_game(const Simulation& simulation, const Shipment& shipment);

}  // namespace tickhall::detail
