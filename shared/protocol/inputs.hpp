// The unreliable messages about input: a client's packet, and the receipt that rides on each snapshot.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>
#include <tickhall/pad.hpp>
#include <tickhall/tick.hpp>

#include "base/glance.hpp"

namespace tickhall::detail {

inline constexpr std::size_t max_inputs_per_packet = 40;

/// Whether the wrapping counter `a` is ahead of `b`.
constexpr bool is_newer(std::uint16_t a, std::uint16_t b) { return static_cast<std::int16_t>(a - b) > 0; }

/// The buttons, and above them a bit for each trigger and stick direction that is past half way. A change of these
/// must reach the game however brief it is; other changes may be overtaken by newer ones.
std::uint32_t switches_of(const PadState& pad);

/// Whether a button, a trigger or the right stick is held, as for a shot. Such a pad's glance is sent for each frame.
bool may_be_acting(const PadState& pad);

/// One slot's pad changed, and keeps this state until its next change.
struct PadChange {
  Tick tick;  ///< The tick that should see it.
  std::uint16_t sequence = 0;
  std::uint8_t slot = 0;
  std::uint8_t view_age = 0;  ///< Ticks from the world that the player was looking at to `tick`.
  PadState pad;
  std::optional<Glance> glance;

  friend bool operator==(const PadChange&, const PadChange&) = default;
};

struct InputPacket {
  std::uint16_t number = 0;
  std::uint8_t view_age = 0;
  std::vector<PadChange> changes;  ///< Those not yet acknowledged, oldest first.
  Bytes snapshot_ack;
};

/// Both reuse the memory of `out`. Decoding is safe on any bytes at any alignment.
void encode_input_packet(const InputPacket& packet, Bytes& out);
Status decode_input_packet(ByteView bytes, InputPacket& out);

/// What a room has heard from one client when it sends a snapshot.
struct InputReceipt {
  static constexpr int age_units_per_tick = 64;
  static constexpr std::uint16_t no_age = 0x1FFF;
  static constexpr int longest_stride = 8;

  std::uint16_t sequence = 0;  ///< Of the newest change.
  std::uint16_t packet = 0;    ///< The number of the newest packet.
  std::uint16_t age = no_age;  ///< From that packet's arrival to the snapshot's tick.
  /// It is sent one in this many of the room's snapshots. That shares its 16 bits with the age.
  std::uint8_t stride = 1;
};

using ReceiptBytes = std::array<std::uint8_t, 6>;

ReceiptBytes encode_receipt(InputReceipt receipt);
std::optional<InputReceipt> decode_receipt(ByteView bytes);

}  // namespace tickhall::detail
