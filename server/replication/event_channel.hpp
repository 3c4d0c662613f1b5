// Sends one client its events, numbered and repeated until acknowledged, so that it can deliver each exactly once.
//
// The invariant: no event is delivered before an entity that it names and that is on its way. An event goes out at
// once, with a bit for each such entity, and the client holds it until those have come. It is finished only when a copy
// without any bit has been acknowledged, so an entity that never comes holds nothing up.
#pragma once

#include <functional>
#include <vector>

#include "frame/record.hpp"
#include "replication/outgoing.hpp"

namespace tickhall::detail::codec {

/// How far an entity has got towards one client.
enum class Progress : std::uint8_t { not_coming, on_its_way, arrived };
using ProgressOf = std::function<Progress(Entity)>;

class EventChannel {
 public:
  static constexpr std::size_t max_waiting = 16'384;

  /// Before the client's list has caught up with the frame, while it still tells of an entity that has just gone.
  void push(const FrameSchema& schema, Tick tick, const Ref<Record>& event, const ProgressOf& progress);

  /// After the list has. Sets `awaited` to the slots that events are still waiting for.
  void review(const FrameSchema& schema, const ProgressOf& progress, std::vector<std::uint32_t>& awaited);

  /// Takes at most half of what the budget allows, so that entities still move.
  void write(Tick tick, BitWriter& scratch, Outgoing& out);

  void acknowledge(Sequence sequence);
  void retire_before(Sequence sequence) { in_flight_.retire_before(sequence); }

  std::uint64_t dropped() const { return dropped_; }

 private:
  struct Waiting {
    Tick tick;
    Ref<Record> event;  ///< Null once finished.
    Instant repeat_at;
    std::uint32_t awaited = 0;  ///< By the bits of each_named.
    /// It names an entity that is no longer coming, so older messages, which might still bring that, must be dropped.
    bool cuts = false;
    bool heard = false;     ///< Some copy has been acknowledged.
    bool repeated = false;  ///< Its last copy was an early one.
  };

  struct Sent {
    Sequence sequence = 0;
    std::uint64_t serial = 0;
    bool last = false;
  };

  Ring<Waiting> waiting_;
  std::uint64_t first_serial_ = 0;
  InFlight<Sent> in_flight_;
  std::uint64_t dropped_ = 0;
};

}  // namespace tickhall::detail::codec
