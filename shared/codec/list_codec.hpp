// What a client's own list travels in: batches of up to 256 entities from anywhere in the world.
//
// Each row is coded against its own baselines, which the client is known to hold. So a batch first says which those
// are, and only then gives values, a component at a time, by the strip codec that blocks use:
//
//   slots         their number, the first, and the gaps between them
//   ages          for each row, ticks back to its newer baseline; 0 if it has none
//   spacings      for each row, ticks from there back to its older baseline; 0 if it has none
//   kept          the set of rows that may become baselines
//   generations   for each row without a baseline
//   tumbles       whether poses go to the pose coder
//   strips        for each component in which some row differs from its newer baseline
//
// A row's Position, the "placed" type, lies beside its record (see frame/sample.hpp). The record's own is out of date.
#pragma once

#include <array>
#include <span>

#include "codec/strip_codec.hpp"
#include "frame/record.hpp"
#include "frame/sample.hpp"

namespace tickhall::detail::codec {

/// Why an entity leaves a client's list. The numbers are on the wire.
enum class Removal : std::uint8_t {
  none,
  destroyed,
  left_view,
  released,  ///< The shared blocks carry it from now on.
};

struct BatchRow {
  std::uint32_t slot = 0;
  std::uint32_t age = 0;      ///< Ticks back to the newer baseline; 0 without one.
  std::uint32_t spacing = 0;  ///< Ticks from there back to the older; 0 without one.
  bool keep = false;          ///< It may become a baseline.
  const Record* value = nullptr;
  const Record* newer = nullptr;
  const Record* older = nullptr;
};

/// What goes with a row's three records. One that is null is absent.
struct BatchPlaces {
  const Place* value = nullptr;
  const Place* newer = nullptr;
  const Place* older = nullptr;
};

/// One to 256 rising slots. The reader returns how many, or 0 if it failed.
void write_slots(BitWriter& out, std::span<const std::uint32_t> slots);
std::uint32_t read_slots(BitReader& in, std::array<std::uint32_t, block_rows>& slots);

/// Which rows have which baselines, and how far to extrapolate from them.
void describe_batch(std::span<const BatchRow> batch, Rows& rows);

/// One of the three versions of a row.
enum class RowVersion : std::uint8_t { value, newer, older };

/// A batch, as the strip codec wants it.
struct BatchColumns {
  /// One component of one version of all the rows. Null if no row has it.
  Ref<Strip> strip(TypeIndex type, RowVersion version) const;

  Pool& pool;
  const FrameSchema& schema;
  std::span<const BatchRow> rows;
  std::optional<TypeIndex> placed;
  std::span<const BatchPlaces> places;  ///< One for each row.
};

}  // namespace tickhall::detail::codec
