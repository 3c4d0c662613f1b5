// Steering players on a thread of the benchmark's, who decode everything and can be held against a recording.
#pragma once

#include <algorithm>
#include <thread>

#include "bench/support/report.hpp"
#include "bots/pilot.hpp"
#include "connection/connection.hpp"
#include "recording/reader.hpp"
#include "transport/remote_endpoint.hpp"

namespace tickhall::bench {

class Witnesses {
 public:
  /// Their added round trips are spread evenly from `shortest` to `longest`.
  Witnesses(int count, detail::RemoteOptions remote, std::chrono::milliseconds shortest = {},
            std::chrono::milliseconds longest = {}) {
    for (int index = 0; index < count; ++index) {
      remote.conditions.latency = shortest + (longest - shortest) * index / std::max(count - 1, 1);
      ClientOptions options{.name = "witness", .predict = false, .mirror = false};
      Witness& witness = all_.emplace_back(Witness{
          *detail::connect_over(std::move(options), detail::make_remote_endpoint(remote)), detail::Pilot(index + 1)});
      witness.slot = witness.client.take_seat().value();
    }
    thread_ = std::jthread([this](const std::stop_token& stop) { play(stop); });
  }

  /// Whether each one joined once, and is still there. They leave.
  bool dismiss() {
    thread_ = {};
    return std::ranges::all_of(all_, [](Witness& witness) {
      const bool stayed = witness.client.state() == ClientState::playing && witness.client.joins() == 1 &&
                          witness.client.stats().decode_errors == 0;
      witness.client.leave();
      return stayed;
    });
  }

  /// Ends the program unless each value that they held was the server's. Returns how many that is.
  std::size_t check_against(detail::RecordingReader& recording) {
    std::ranges::sort(seen_, {}, &Seen::tick);
    std::size_t values = 0;
    Seen truth;
    for (const Seen& seen : seen_) {
      if (truth.tick != seen.tick) truth = sum_of(*recording.frame(seen.tick), recording.schema(), seen.tick);
      check(seen.count == truth.count && seen.sum == truth.sum, "a full bot holds the server's values");
      values += seen.count;
    }
    return values;
  }

 private:
  struct Witness {
    Client client;
    detail::Pilot pilot;
    int slot = 0;
    Tick checked;
  };

  struct Seen {
    Tick tick;
    std::size_t count = 0;
    std::uint64_t sum = 0;
    bool whole = true;  ///< Every entity was as of that tick.
  };

  /// Of a Frame or a Replica. Only what all clients are sent counts.
  template <class Source>
  static Seen sum_of(const Source& source, const detail::SharedSchema& schema, Tick tick) {
    Seen seen{tick};
    std::vector<detail::ValueView> values;
    source.each([&](const detail::EntityView& entity) {
      seen.whole = seen.whole && entity.tick() == tick;
      entity.components(values);
      for (const detail::ValueView& value : values) {
        if ((*schema)[value.type].audience != Audience::everyone) continue;
        std::uint64_t hash = entity.entity().index() * 65'536ULL + value.type;
        for (std::uint32_t lane = 0; lane < value.descriptor->lanes; ++lane)
          hash = (hash ^ static_cast<std::uint32_t>(value.lane(lane))) * 0x100000001B3;
        seen.sum += hash ^ hash >> 29;
        ++seen.count;
      }
    });
    return seen;
  }

  void play(const std::stop_token& stop) {
    const detail::Duration turn = detail::Duration(std::chrono::seconds(1)) / 60 / std::ssize(all_);
    detail::Instant due = detail::Clock::now();
    for (std::size_t index = 0; !stop.stop_requested(); index = (index + 1) % all_.size()) {
      std::this_thread::sleep_until(due += turn);
      Witness& witness = all_[index];
      const PadState pad = witness.pilot.pad_at(due);
      witness.client.set_pad(witness.slot, {.left_x = pad.left_x, .left_y = pad.left_y});
      witness.client.update();
      const detail::Replica* replica = connection_of(witness.client).replica();
      if (replica == nullptr || !replica->complete() || replica->tick() == witness.checked) continue;
      const Seen seen = sum_of(*replica, replica->schema(), replica->tick());
      if (!seen.whole) continue;
      witness.checked = seen.tick;
      seen_.push_back(seen);
    }
  }

  std::vector<Witness> all_;
  std::vector<Seen> seen_;
  std::jthread thread_;
};

}  // namespace tickhall::bench
