// A snapshot on the wire: a FlatBuffers table (schemas/snapshot.fbs) round a body of bit-packed items.
//
//   body    8 bits of note length, the note, the flags `complete` and `no_blocks`, then items until the bits run out
//   item    3 bits of kind, then what docs/snapshots.md gives for that kind
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>
#include <tickhall/tick.hpp>

#include "frame/mask.hpp"

namespace tickhall::detail::codec {

enum class Item : std::uint8_t { end, block, unchanged_blocks, batch, removals, unchanged_list, event, next_event };
inline constexpr std::uint32_t item_bits = 3;

/// The most that the table adds to a whole body, and to a part of one.
inline constexpr std::size_t envelope_bytes = 32;
inline constexpr std::size_t part_envelope_bytes = 40;

inline constexpr std::size_t max_datagram_bytes = 2048;
inline constexpr std::size_t max_message_bytes = std::size_t{256} << 10;
inline constexpr std::size_t max_parts = 1024;

/// Events are numbered for each client, modulo 2^20. None is sent this far past one that is unacknowledged.
inline constexpr std::uint32_t event_serial_bits = 20;
inline constexpr std::uint32_t event_window = 1024;

/// A block that does not fit a datagram is halved until it does. Node 1 is all of it, and node n has the halves 2n
/// and 2n + 1.
inline constexpr std::uint32_t node_end = 2 * block_rows;
constexpr Mask rows_of_node(std::uint32_t node) {
  const std::uint32_t level = std::bit_floor(node);
  return Mask::range((node - level) * (block_rows / level), block_rows / level);
}

struct Datagram {
  Tick tick;
  std::uint32_t sequence = 0;
  std::uint16_t part = 0;
  std::uint16_t parts = 1;
  ByteView body;
};

class DatagramWriter {
 public:
  DatagramWriter();
  ~DatagramWriter();
  DatagramWriter(const DatagramWriter&) = delete;
  DatagramWriter& operator=(const DatagramWriter&) = delete;

  /// Valid until the next call.
  ByteView write(const Datagram& datagram);

 private:
  struct Builder;
  std::unique_ptr<Builder> builder_;
};

class DatagramReader {
 public:
  /// Safe on any bytes at any alignment. The body is valid until the next call.
  Result<Datagram> read(ByteView bytes);

 private:
  std::vector<std::uint64_t> aligned_;
};

}  // namespace tickhall::detail::codec
