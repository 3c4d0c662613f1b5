#include "bots/crowd.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace tickhall::detail {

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
    : options_(std::move(options)), connect_(std::move(connect)), start_(start), seeds_{options_.seed} {}

Status Crowd::add_bot() {
  const int index = static_cast<int>(bots_.size());
  ClientOptions options = options_.client;
  options.name += " " + std::to_string(index + 1);
  if (options_.longest_latency > options.link.latency && options_.count > 1) {
    options.link.latency += (options_.longest_latency - options.link.latency) * index / (options_.count - 1);
  }
  Result<Client> client = connect_(std::move(options));
  if (!client) return client.error();
  const std::optional<int> slot = client->take_seat();
  bots_.push_back({std::move(*client), Pilot(seeds_.next()), slot});
  return {};
}

Status Crowd::step(Instant now) {
  // One at a time, so that a machine that has fallen behind does not start a rush.
  const double due = 1 + Seconds(now - start_).count() * options_.joins_per_second;
  if (std::ssize(bots_) < options_.count && static_cast<double>(bots_.size() + 1) <= due) {
    if (Status added = add_bot(); !added) return added;
  }
  for (std::size_t index = next_group_; index < bots_.size(); index += groups) {
    Bot& bot = bots_[index];
    PadState pad = bot.pilot.pad_at(now);
    if (options_.steer_only) pad.buttons = 0;
    if (bot.slot) bot.client.set_pad(*bot.slot, pad);
    bot.client.update();
  }
  next_group_ = (next_group_ + 1) % groups;

  const auto settled = [](const Bot& bot) {
    return bot.client.joins() > 0 || bot.client.state() == ClientState::ended;
  };
  if (!assembled_ && std::ssize(bots_) == options_.count && std::ranges::all_of(bots_, settled)) assembled_ = now;
  return {};
}

bool Crowd::all_ended() const {
  return assembled_ &&
         std::ranges::all_of(bots_, [](const Bot& bot) { return bot.client.state() == ClientState::ended; });
}

CrowdReport Crowd::report(Instant now) const {
  CrowdReport report{.bots = options_.count, .time_playing = now - assembled_.value_or(now)};
  for (const Bot& bot : bots_) {
    const bool playing = bot.client.state() == ClientState::playing;
    const bool joined = bot.client.joins() > 0;
    report.connected += joined ? 1 : 0;
    report.dropped += joined && !playing ? 1 : 0;
    if (!playing && report.first_failure.empty() && (joined || bot.client.state() == ClientState::ended)) {
      report.first_failure = bot.client.ending().message();
    }
    const NetworkStats stats = bot.client.stats();
    report.totals.round_trip += stats.round_trip / bots_.size();
    report.totals.bytes_received += stats.bytes_received;
    report.totals.bytes_sent += stats.bytes_sent;
    report.totals.datagrams_received += stats.datagrams_received;
    report.totals.snapshots += stats.snapshots;
    report.totals.decode_errors += stats.decode_errors;
    report.totals.reconnects += stats.reconnects;
  }
  return report;
}

void Crowd::leave() {
  for (Bot& bot : bots_) bot.client.leave();
}

}  // namespace tickhall::detail
