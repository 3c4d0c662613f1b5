#include "connection/session.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "prediction/glance.hpp"

namespace tickhall::detail {
namespace {

/// How often each side speaks when it has nothing to say.
constexpr Seconds heartbeat{0.1};
/// The same while a control is held, which a server lets go of after 0.3 s of silence.
constexpr Seconds holding_heartbeat{0.045};
constexpr Seconds max_extrapolation{0.1};

Tick whole_tick(double time) { return {static_cast<std::uint32_t>(std::clamp(time, 0.0, 4294967295.0))}; }

}  // namespace

Session::Session(const Welcome& welcome, std::shared_ptr<const MatchContent> content, ClientWorlds* worlds,
                 NetworkStats& stats, Instant now)
    : match_{welcome.game, welcome.tick_rate, welcome.snapshot_rate, welcome.epoch, welcome.room},
      content_(std::move(content)),
      stats_(stats),
      replica_(content_->schema),
      aim_(*content_->schema),
      clock_(welcome.tick_rate, welcome.snapshot_rate, now) {
  if (worlds == nullptr) return;
  world_ = &worlds->mirror;
  if (Foresight::concerns(*content_->schema)) use_character_components(worlds->mirror);
  mirror_.emplace(replica_, worlds->mirror, max_extrapolation / clock_.tick_length());
  foresight_.emplace(replica_, worlds->mirror, worlds->effects, *content_->assets.pack, match_.tick_rate);
}

Status Session::receive(ByteView datagram, Instant arrival, PadLog& pads) {
  const auto snapshot = replica_.receive(datagram);
  if (!snapshot) return snapshot.error();
  acknowledgement_owed_ = true;
  if (!snapshot->applied) return {};

  if (snapshot->advanced) {
    ++stats_.snapshots;
    clock_.on_snapshot(snapshot->tick, arrival);
    if (!newest_) shown_ = snapshot->tick.value;
    world_resting_ =
        !newest_ || static_cast<double>(snapshot->tick - *newest_) * clock_.tick_length() > heartbeat * 0.9;
    newest_ = snapshot->tick;
  }
  if (const auto receipt = decode_receipt(snapshot->note)) {
    pads.acknowledge(receipt->sequence);
    clock_.on_receipt(snapshot->tick, *receipt, arrival);
  }
  return {};
}

bool Session::packet_due(const PadLog& pads, Instant now) const {
  if (!last_packet_ || pads.urgent()) return true;
  const bool busy = acknowledgement_owed_ || !pads.settled();
  // Less than a whole tick, so that frames at the tick rate each send one, however uneven they are.
  return now - *last_packet_ >= (busy          ? std::min(clock_.tick_length() * 0.75, heartbeat)
                                 : pads.idle() ? heartbeat
                                               : holding_heartbeat);
}

void Session::send(ClientEndpoint& endpoint, const Seating& seating, PadLog& pads, Instant now, float loss) {
  if (!packet_due(pads, now)) return;
  clock_.advance(now, loss);
  // Until the clock is known, a tick that has passed has the server apply inputs on arrival.
  const Tick due = whole_tick(clock_.input_time().value_or(shown_) + 1);

  ++packet_.number;
  packet_.view_age = static_cast<std::uint8_t>(std::clamp(std::round(due.value - shown_), 0.0, 255.0));
  const PadLog::Glancer glance = [&](int slot, const PadState& pad, bool aimed) {
    return glance_of(*world_, *mirror_, seating.slots.at(slot).avatar, pad, aimed, shown_, own_);
  };
  pads.fill(packet_, due, mirror_ && !world_->query<With<Hitboxes>>().empty() ? glance : PadLog::Glancer());
  const ByteView acknowledgement = replica_.acknowledgement();
  packet_.snapshot_ack.assign(acknowledgement.begin(), acknowledgement.end());
  encode_input_packet(packet_, packet_bytes_);
  // On a narrow path, the newest of a long backlog wait until the oldest are acknowledged.
  while (packet_bytes_.size() > narrow_payload && packet_bytes_.size() > endpoint.stats().payload) {
    packet_.changes.pop_back();
    encode_input_packet(packet_, packet_bytes_);
  }
  endpoint.send(Channel::unreliable, packet_bytes_);

  clock_.on_packet_sent(packet_.number, now);
  last_packet_ = now;
  acknowledgement_owed_ = false;
}

double Session::next_shown_tick() {
  // The shown time never goes back, so it must not run far past a server that has stalled.
  const double furthest = newest_->value + (heartbeat + max_extrapolation) / clock_.tick_length();
  const double tick = std::max(shown_, std::min(*clock_.display_time(), furthest));
  if (tick > newest_->value && !world_resting_) ++stats_.starved_updates;
  return tick;
}

void Session::present(const Seating& predicted, const PadLog& pads, Instant now, float loss) {
  if (!newest_) return;
  clock_.advance(now, loss);
  shown_ = next_shown_tick();
  if (!mirror_) return;
  foresight_->withdraw();
  mirror_->show(shown_);
  Avatars avatars{};
  if (clock_.input_time()) std::ranges::transform(predicted.slots, avatars.begin(), &SeatGrant::avatar);
  own_ = avatars != Avatars{} ? *clock_.input_time() : shown_;
  foresight_->apply({shown_, own_, Seconds(now - std::exchange(last_frame_, now).value_or(now)).count(), avatars,
                     [&](int slot, Tick first, std::span<PadState> ahead) { pads.play(slot, first, ahead); }});
}

std::optional<Aim> Session::aim_of(Entity avatar) const {
  const std::optional<EntityView> entity = avatar ? replica_.find(avatar) : std::nullopt;
  Aim aim;
  return entity && aim_.read(*entity, aim) ? std::optional(aim) : std::nullopt;
}

void Session::release_world() {
  foresight_.reset();
  mirror_.reset();
}

void Session::measure(NetworkStats& stats) const {
  if (clock_.input_time()) stats.round_trip = clock_.round_trip();
  stats.jitter = clock_.jitter();
  stats.interpolation_delay = clock_.interpolation_delay();
  stats.input_buffer = clock_.input_buffer();
  stats.correction = foresight_ ? foresight_->correction() : 0;
}

}  // namespace tickhall::detail
