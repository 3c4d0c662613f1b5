#include "bots/crowd.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "connection/connection.hpp"

namespace tickhall::detail {

void CrowdReport::add(const CrowdReport& other) {
  bots += other.bots;
  connected += other.connected;
  dropped += other.dropped;
  totals.round_trip += (other.totals.round_trip - totals.round_trip) * other.bots / bots;
  totals.bytes_received += other.totals.bytes_received;
  totals.bytes_sent += other.totals.bytes_sent;
  totals.datagrams_received += other.totals.datagrams_received;
  totals.snapshots += other.totals.snapshots;
  totals.decode_errors += other.totals.decode_errors;
  totals.reconnects += other.totals.reconnects;
  time_playing = bots == other.bots ? other.time_playing : std::min(time_playing, other.time_playing);
  if (first_failure.empty()) first_failure = other.first_failure;
}

Status CrowdReport::verdict() const {
  const std::string cause = first_failure.empty() ? "" : ": " + first_failure;
  if (connected < bots) return Error{fmt::format("{} of {} bots could not join{}", bots - connected, bots, cause)};
  if (dropped > 0) return Error{fmt::format("{} of {} bots were dropped{}", dropped, bots, cause)};
  if (totals.decode_errors > 0) return Error{fmt::format("{} snapshots could not be decoded", totals.decode_errors)};
  return {};
}

std::string CrowdReport::to_json() const {
  return fmt::format(R"({{"bots": {}, "connected": {}, "dropped": {}, "reconnects": {}, "snapshots": {}, )"
                     R"("decode_errors": {}, "datagrams_received": {}, "bytes_received": {}, "bytes_sent": {}, )"
                     R"("round_trip_ms": {:.1f}, "seconds": {:.3f}}})"
                     "\n",
                     bots, connected, dropped, totals.reconnects, totals.snapshots, totals.decode_errors,
                     totals.datagrams_received, totals.bytes_received, totals.bytes_sent, totals.round_trip.count(),
                     time_playing.count());
}

Crowd::Crowd(CrowdOptions options, Connector connect, Instant start)
    : options_(std::move(options)),
      connect_(std::move(connect)),
      start_(start),
      count_((options_.count - options_.part + options_.parts - 1) / options_.parts) {}

Status Crowd::add_bot() {
  const int index = options_.part + options_.parts * static_cast<int>(bots_.size());
  ClientOptions options = options_.client;
  options.name += " " + std::to_string(index + 1);
  if (options_.longest_latency > options.link.latency && options_.count > 1) {
    options.link.latency += (options_.longest_latency - options.link.latency) * index / (options_.count - 1);
  }
  Result<Client> client = connect_(std::move(options));
  if (!client) return client.error();
  if (options_.light) connection_of(*client).skim_snapshots();
  const std::optional<int> slot = client->take_seat();
  bots_.push_back(
      {std::move(*client), Pilot(Rng{options_.seed}.next() + index), Whims(Rng{~options_.seed}.next() + index), slot});
  return {};
}

Status Crowd::step(Instant now) {
  // One at a time, so that a machine that has fallen behind does not start a rush.
  const double due = 1 + Seconds(now - start_).count() * options_.joins_per_second / options_.parts;
  if (std::ssize(bots_) < count_ && static_cast<double>(bots_.size() + 1) <= due) {
    if (Status added = add_bot(); !added) return added;
  }
  for (std::size_t index = next_group_; index < bots_.size(); index += groups) {
    Bot& bot = bots_[index];
    PadState pad = bot.pilot.pad_at(now);
    if (options_.steer_only) pad = {.left_x = pad.left_x, .left_y = pad.left_y};
    if (bot.slot && !options_.steer_only) bot.whims.act(bot.client, *bot.slot, pad, now);
    if (bot.slot) bot.client.set_pad(*bot.slot, pad);
    bot.client.update();
  }
  next_group_ = (next_group_ + 1) % groups;

  const auto settled = [](const Bot& bot) {
    return bot.client.joins() > 0 || bot.client.state() == ClientState::ended;
  };
  if (!assembled_ && std::ssize(bots_) == count_ && std::ranges::all_of(bots_, settled)) assembled_ = now;
  return {};
}

bool Crowd::all_ended() const {
  return assembled_ &&
         std::ranges::all_of(bots_, [](const Bot& bot) { return bot.client.state() == ClientState::ended; });
}

CrowdReport Crowd::report(Instant now) const {
  CrowdReport report{.time_playing = now - assembled_.value_or(now)};
  for (const Bot& bot : bots_) {
    const ClientState state = bot.client.state();
    const bool joined = bot.client.joins() > 0;
    const bool failed = joined ? state != ClientState::playing : state == ClientState::ended;
    report.add({1, joined, joined && failed, bot.client.stats(), report.time_playing,
                failed ? bot.client.ending().message() : ""});
  }
  report.bots = count_;
  return report;
}

void Crowd::leave() {
  for (Bot& bot : bots_) bot.client.leave();
}

}  // namespace tickhall::detail
