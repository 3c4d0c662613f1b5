// Answers one client's requests for segments. The client keeps to what the network can carry, and the room to its
// share of what the host allows.
#pragma once

#include <deque>

#include "parcels/catalogue.hpp"
#include "protocol/segments.hpp"
#include "room/settings.hpp"

namespace tickhall::detail {

class Upload {
 public:
  /// `shipment` and `rate` must outlive it.
  Upload(const Shipment& shipment, DownloadRate& rate, std::size_t payload, int tick_rate);
  ~Upload() { count_as_busy(false); }
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;

  Status take_request(ByteView message, Instant arrival);
  /// Sends one tick's share.
  void send(MessageSink& sink, ConnectionId connection, Instant now);

 private:
  struct Waiting {
    SegmentRun run;
    Instant since;
  };

  void count_as_busy(bool busy);

  const Shipment& shipment_;
  DownloadRate& rate_;
  std::size_t payload_;
  Seconds tick_;
  std::deque<Waiting> waiting_;
  std::size_t segments_waiting_ = 0;
  /// The segments that it may yet be sent, which is all of them several times over.
  std::int64_t allowance_ = 0;
  double credit_ = 0;
  bool busy_ = false;
};

}  // namespace tickhall::detail
