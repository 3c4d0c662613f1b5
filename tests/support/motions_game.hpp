// The scenes of StinkySteak/unity-netcode-benchmark, by their description: 500 objects at 20 ticks a second.
#pragma once

#include <chrono>

namespace tickhall::test {

enum class Motions : std::uint8_t { up_and_down, all_axes, wander };

/// The kB a second that one client is sent once it has joined, with 42 bytes of headers for each datagram.
double motions_traffic(Motions scene, std::chrono::milliseconds round_trip, std::chrono::seconds length);

}  // namespace tickhall::test
