// Applies the items of a message to a Store, and keeps the baselines that later messages will refer to.
#pragma once

#include <utility>
#include <vector>

#include "codec/batch_reader.hpp"
#include "codec/block_codec.hpp"
#include "codec/event_codec.hpp"
#include "replica/event_gate.hpp"

namespace tickhall::detail::codec {

class MessageReader {
 public:
  MessageReader(Store& store, std::size_t pool_limit) : store_(store), pool_limit_(pool_limit) {}

  /// Returns false if it stopped at an item whose baseline is gone, or at blocks when those are not `wanted`. Faults
  /// are left in the reader.
  bool read(BitReader& in, Tick tick, bool blocks_wanted);

  /// Call it after each `read`. Returns whether earlier messages must be dropped from now on, because they might bring
  /// an entity after its event.
  bool finish() {
    events_.release();
    return std::exchange(cuts_, false);
  }

  void forget_blocks() { versions_.clear(); }

  /// Whether read() failed at a block that leant on a message which has not come. The server allows for that.
  bool leant_in_vain() const { return leant_in_vain_; }

 private:
  /// Some rows of a block at one tick.
  struct Version {
    Tick tick;
    Mask rows;
    Ref<Block> values;
  };

  bool read_block(const Decoding& decoding, Tick tick);
  void keep_block(std::vector<Version>& versions, const BlockUpdate& update);
  bool read_batch(const Decoding& decoding, Tick tick);
  bool find_baselines(std::span<BatchRow> rows, Tick tick);
  void move_listed(const Decoding& decoding, Listed& entry, const Ref<Record>& like, const Place& place, Tick tick);
  void read_removals(BitReader& in, Tick tick);
  void read_event(const Decoding& decoding, Tick tick, std::uint64_t serial);

  Store& store_;
  std::size_t pool_limit_;
  std::vector<std::vector<Version>> versions_;  ///< By block, oldest first.
  EventGate events_{store_};
  bool cuts_ = false;
  bool leant_in_vain_ = false;
  BlockReader block_reader_;
  BatchReader batch_reader_;
  std::optional<TypeIndex> placed_ = placed_type(*store_.schema());
  std::vector<Listed*> entries_;  ///< Beside the rows of a batch, as are the next two.
  std::vector<const Sample*> newer_;
  std::vector<BatchPlaces> places_;
  EventDecoder event_decoder_;
};

}  // namespace tickhall::detail::codec
