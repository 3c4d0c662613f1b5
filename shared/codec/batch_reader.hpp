// Reads a batch of a client's own list, as list_codec.hpp lays it out.
#pragma once

#include <optional>
#include <vector>

#include "codec/list_codec.hpp"

namespace tickhall::detail::codec {

class BatchReader {
 public:
  /// The rows without their records. The caller looks up `newer` and `older`, and then calls `read_values`.
  std::span<BatchRow> read_rows(BitReader& in);

  /// One for each row, or none if the reader failed. It has the row's whole record, or none if only its place can
  /// differ from the newer baseline.
  std::span<Sample> read_values(const Decoding& decoding, std::optional<TypeIndex> placed,
                                std::span<const BatchPlaces> places);

 private:
  /// A component that the batch carries. Any other is as in the newer baseline.
  struct SentType {
    TypeIndex type = 0;
    Ref<Strip> strip;        ///< Null if no row has the component any more.
    std::uint32_t next = 0;  ///< The first of its rows that is not yet in a record.
  };

  void read_strips(const Decoding& decoding, const BatchColumns& batch, const Rows& rows);
  /// The strip of places, if that is all that was sent and every row had a place and still has one. Otherwise null.
  const Strip* places_alone(const BatchColumns& batch) const;
  void take_places(const Strip& places);
  /// `new_generations` has one for each row without a baseline.
  void take_records(const Decoding& decoding, const BatchColumns& batch, const Lane* new_generations);
  /// Gives the builder one row's components: those that were sent, merged by type with the rest of its baseline.
  void gather_components(const BatchColumns& batch, std::uint32_t row);

  std::vector<BatchRow> batch_;
  std::vector<SentType> sent_;  ///< In order of type.
  std::vector<Sample> values_;
  RecordBuilder builder_;
};

}  // namespace tickhall::detail::codec
