// Codes a batch of entities from anywhere in the world, each against its own baselines; and codes events.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "frame/record.hpp"
#include "frame/sample.hpp"
#include "codec/strip_codec.hpp"

namespace tickhall::detail::codec {

/// Why an entity leaves a client's list. The numbers are on the wire.
enum class Ending : std::uint8_t {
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

class BatchWriter {
 public:
  /// One to 256 rows in order of slot. The type `placed` is taken from `places`.
  void write(BitWriter& out, const FrameSchema& schema, Pool& pool, std::span<const BatchRow> batch,
             std::optional<TypeIndex> placed, std::span<const BatchPlaces> places);

 private:
  void find_touched_types(const FrameSchema& schema, std::span<const BatchRow> batch);

  std::vector<std::uint8_t> touched_;  ///< By type.
};

class BatchReader {
 public:
  /// The rows without their records. The caller looks up `newer` and `older`, and then calls `read_values`.
  std::span<BatchRow> read_rows(BitReader& in);

  /// One for each row, or none if the reader failed. It has the row's whole record, or none if only its place can
  /// differ from the newer baseline.
  std::span<Sample> read_values(const Decoding& decoding, std::optional<TypeIndex> placed,
                                std::span<const BatchPlaces> places);

 private:
  struct Touched {
    TypeIndex type = 0;
    Ref<Strip> strip;
    std::uint32_t next = 0;  ///< The first of its rows that is not yet in a record.
  };

  Ref<Record> assemble(const Decoding& decoding, std::uint32_t row, Lane generation, std::optional<TypeIndex> placed,
                       const Place* newer_place);
  bool take_places(std::optional<TypeIndex> placed, std::span<const BatchPlaces> places);

  std::vector<BatchRow> batch_;
  std::vector<Touched> touched_;
  std::vector<Sample> values_;
  RecordBuilder builder_;
};

void write_event(BitWriter& out, const Record& event);

class EventDecoder {
 public:
  /// Null if the reader failed.
  Ref<Record> read(const Decoding& decoding);

 private:
  std::vector<Lane> lanes_;
  RecordBuilder builder_;
};

}  // namespace tickhall::detail::codec
