#include "replication/replicator.hpp"

#include <algorithm>

#include "replication/block_channel.hpp"
#include "replication/event_channel.hpp"
#include "replication/list_channel.hpp"

namespace tickhall::detail {
namespace codec {
namespace {

/// A little under a tenth of a second, so that rounding does not put it off by a tick.
constexpr std::chrono::milliseconds heartbeat_interval{99};

/// Snapshots go on for so many turns after the last change, or the client would extrapolate past it.
constexpr int lingering_turns = 2;

constexpr std::chrono::nanoseconds time_to_list_an_entity{200};

/// Decides whether a client's budget can carry the shared blocks. If not it gets a list, which priorities can thin.
class Affordability {
 public:
  bool shared_blocks_fit() const { return fit_; }

  /// Before anything is measured: each entity that changes costs at least 2 bits, 30 times a second.
  void guess(const FrameData& frame, const Budget& budget) {
    fit_ = !budget.limited() || frame.changing_rows * 7.5 <= budget.bytes_per_second();
  }

  /// `bytes` is what the last snapshot needed.
  void measure(Instant now, const Budget& budget, double bytes, bool cut_short) {
    const double elapsed = std::min(Seconds(now - std::exchange(measured_at_, now)).count(), 1.0);
    if (!budget.limited() || !std::exchange(measured_, true)) return;
    interval_ = interval_ == 0 ? elapsed : interval_ + (elapsed - interval_) / 8;
    const double share = cut_short ? 1 : bytes / std::max(budget.bytes_per_second() * interval_, 1.0);
    const bool against = fit_ ? share > 0.95 : share < 0.6;
    evidence_ = against ? evidence_ + elapsed : std::max(evidence_ - elapsed * (fit_ ? 1 : 4), 0.0);
    if (evidence_ < (fit_ ? 0.3 : calm_needed_)) return;
    // Each change sends the world anew, so a link on the edge is tried less and less often.
    if (!fit_) calm_needed_ = std::min(calm_needed_ * 2, 60.0);
    fit_ = !fit_;
    evidence_ = 0;
  }

 private:
  bool fit_ = true;
  bool measured_ = false;
  Instant measured_at_;
  double interval_ = 0;  ///< In seconds, as are the next two.
  double evidence_ = 0;
  double calm_needed_ = 2;
};

struct Recipient {
  Recipient(std::uint32_t budget_kbit, std::size_t largest_datagram) : link(budget_kbit, largest_datagram) {}

  /// With hundreds of clients, each one's state has left the cache by its next turn.
  void prefetch() const {
    link.prefetch();
    blocks.prefetch();
    list.prefetch();
  }

  Link link;
  Viewpoint viewpoint;
  BlockChannel blocks;
  ListChannel list;
  EventChannel events;
  Affordability affordability;

  std::optional<Tick> mode_since;
  bool sharing = false;
  bool lists_everything = false;  ///< Also while it changes over to sharing, until the blocks have arrived.
  bool was_limited = false;
  bool may_hold_blocks = false;
  bool complete = false;
  Sequence restarted_at = 0;
  Instant heartbeat_due = Instant::min();
  int lingering = 0;
  Parcel parcel;  ///< What the crew has written for it.
};

/// What one thread needs to write snapshots.
struct Desk {
  Desk(const FrameSchema& schema, const ReplicatorSettings& settings) : work(schema), out(settings) {}

  Listing listing;
  ListWorkspace work;
  Outgoing out;
};

class Distributor {
 public:
  Distributor(SharedSchema schema, ReplicatorSettings settings, Crew& crew)
      : schema_(std::move(schema)), settings_(settings), crew_(crew), interest_(*schema_), desks_(crew) {
    invariant(settings.max_payload >= 400 && settings.max_payload + settings.overhead <= 1800, "a usable payload size");
  }

  ReplicaId add(std::uint32_t budget_kbit) {
    auto place = std::find(recipients_.begin(), recipients_.end(), nullptr);
    if (place == recipients_.end()) place = recipients_.emplace(place);
    *place = std::make_unique<Recipient>(budget_kbit == 0 ? 0 : std::max(budget_kbit, min_budget_kbit),
                                         settings_.max_payload + settings_.overhead);
    located_ = false;
    return static_cast<ReplicaId>(place - recipients_.begin());
  }

  std::unique_ptr<Recipient>& at(ReplicaId id) {
    const auto index = static_cast<std::size_t>(id);
    invariant(index < recipients_.size() && recipients_[index], "a client is used between adding and removing it");
    return recipients_[index];
  }

  void set_avatars(Recipient& recipient, std::span<const Entity> avatars) {
    if (std::ranges::equal(avatars, recipient.viewpoint.avatars)) return;
    recipient.viewpoint.avatars.assign(avatars.begin(), avatars.end());
    located_ = false;
  }

  void publish(Frame frame) {
    invariant(!frame_ || frame.tick() > frame_.tick(), "frames are published at rising ticks");
    const Frame previous = std::exchange(frame_, std::move(frame));
    interest_.start(frame_.data());
    cache_.start(frame_.data());
    located_ = false;
    if (frame_.event_count() == 0) return;
    locate();
    for (const std::unique_ptr<Recipient>& recipient : recipients_) {
      if (!recipient) continue;
      for (const Ref<Record>& event : frame_.data().events()) {
        if (!interest_.may_hear(recipient->viewpoint, *event, previous ? &previous.data() : nullptr)) continue;
        recipient->events.push(frame_.tick(), event);
      }
    }
  }

  std::span<const ByteView> send(Recipient& recipient, Instant now, ByteView note);
  void send(std::span<const Addressee> clients, Instant now, const Replicator::Deliver& deliver);
  Status acknowledge(Recipient& recipient, ByteView bytes, Instant now);

 private:
  Desk& desk(std::size_t hand) { return desks_.at(hand, *schema_, settings_); }
  void locate();
  void gather_near();
  void choose_mode(Recipient& recipient, Instant now);
  void prepare(Recipient& recipient, Instant now);
  /// Several threads may call it at once for recipients that are not `sharing`.
  std::span<const ByteView> write(Recipient& recipient, Instant now, ByteView note, Desk& desk);
  void write_changes(Recipient& recipient, Desk& desk);
  static void forget_retired(Recipient& recipient);

  SharedSchema schema_;
  ReplicatorSettings settings_;
  Crew& crew_;
  Frame frame_;
  Interest interest_;
  SectionCache cache_;
  PerHand<Desk> desks_;
  std::vector<std::unique_ptr<Recipient>> recipients_;
  std::vector<Sphere> spheres_;
  bool located_ = false;
  bool gathered_ = false;
};

void Distributor::locate() {
  if (std::exchange(located_, true)) return;
  gathered_ = false;
  for (const std::unique_ptr<Recipient>& recipient : recipients_) {
    if (recipient) interest_.locate(recipient->viewpoint);
  }
}

void Distributor::gather_near() {
  if (std::exchange(gathered_, true)) return;
  spheres_.clear();
  for (const std::unique_ptr<Recipient>& recipient : recipients_) {
    if (!recipient || !recipient->viewpoint.limited) continue;
    spheres_.insert(spheres_.end(), recipient->viewpoint.spheres.begin(), recipient->viewpoint.spheres.end());
  }
  interest_.gather_near(spheres_, crew_);
}

void Distributor::choose_mode(Recipient& recipient, Instant now) {
  const Budget& budget = recipient.link.budget;
  if (!recipient.mode_since) recipient.affordability.guess(frame_.data(), budget);
  const bool changing_over = recipient.sharing && recipient.lists_everything;
  const std::size_t bytes = (recipient.blocks.demand() + (changing_over ? 0 : recipient.list.bits())) / 8;
  const std::size_t headers = (bytes / settings_.max_payload + 1) * (settings_.overhead + envelope_bytes);
  const double needed = bytes == 0 ? 0 : static_cast<double>(bytes + headers);
  recipient.affordability.measure(now, budget, needed, recipient.list.cut_short());

  const bool sharing = !recipient.viewpoint.limited && recipient.affordability.shared_blocks_fit();
  if (!recipient.mode_since || sharing != recipient.sharing) {
    recipient.mode_since = frame_.tick();
    recipient.sharing = sharing;
    recipient.blocks.reset();
  }
  // Only a list that already holds everything can bridge the wait for the blocks.
  const bool bridges = recipient.lists_everything && !recipient.was_limited && !recipient.blocks.joined();
  recipient.lists_everything = !sharing || bridges;
  if (!sharing) recipient.was_limited = recipient.viewpoint.limited;
  const bool list_joined = recipient.list.joined(*recipient.mode_since);
  recipient.may_hold_blocks = sharing || (recipient.may_hold_blocks && !list_joined);
  recipient.complete |= list_joined && (!sharing || recipient.blocks.joined());
}

void Distributor::prepare(Recipient& recipient, Instant now) {
  locate();
  interest_.index_claims();
  if (recipient.viewpoint.limited) gather_near();
  recipient.link.retire(now);
  choose_mode(recipient, now);
}

void Distributor::write_changes(Recipient& recipient, Desk& desk) {
  const Viewpoint& viewpoint = recipient.viewpoint;
  const ListTurn turn{frame_.data(), interest_, viewpoint, desk.work, desk.out};
  recipient.events.write(frame_.tick(), desk.work.encoded, desk.out);
  recipient.list.update(turn,
                        recipient.lists_everything ? interest_.list_visible(viewpoint, desk.listing)
                                                   : interest_.list_private(viewpoint, desk.listing),
                        recipient.sharing);
  recipient.list.write(turn);
  if (recipient.sharing) recipient.blocks.write(frame_.data(), recipients_.size(), cache_, desk.out);
}

std::span<const ByteView> Distributor::write(Recipient& recipient, Instant now, ByteView note, Desk& desk) {
  invariant(note.size() <= max_note_bytes, "a note is within its limit");
  forget_retired(recipient);
  Outgoing& out = desk.out;
  bool speaks = now >= recipient.heartbeat_due;
  const bool may_send =
      out.begin(recipient.link, now, {frame_.tick(), note, recipient.complete, !recipient.may_hold_blocks});
  if (may_send && !recipient.link.silent(now)) {
    write_changes(recipient, desk);
    speaks |= out.has_sent() || recipient.lingering > 0;
    recipient.lingering = out.has_sent() ? lingering_turns : std::max(recipient.lingering - 1, 0);
    if (speaks) recipient.list.write_unchanged(out);
    if (speaks && recipient.sharing) recipient.blocks.write_unchanged(frame_.data(), out);
  }
  const std::span<const ByteView> datagrams = out.finish(speaks);
  if (!datagrams.empty()) recipient.heartbeat_due = now + heartbeat_interval;
  return datagrams;
}

std::span<const ByteView> Distributor::send(Recipient& recipient, Instant now, ByteView note) {
  if (!frame_) return {};
  prepare(recipient, now);
  return write(recipient, now, note, desk(0));
}

void Distributor::send(std::span<const Addressee> clients, Instant now, const Replicator::Deliver& deliver) {
  if (!frame_) return;
  Duration estimate{};
  for (const Addressee& addressee : clients) {
    Recipient& recipient = *at(addressee.client);
    prepare(recipient, now);
    if (!recipient.sharing) estimate += recipient.list.size() * time_to_list_an_entity;
  }
  const bool together = crew_.shares(estimate);
  crew_.share(together ? clients.size() : 0, estimate, [&](std::size_t position, std::size_t hand) {
    Recipient& recipient = *at(clients[position].client);
    if (recipient.sharing) return;
    write(recipient, now, clients[position].note, desk(hand));
    desk(hand).out.hand_over(recipient.parcel);
  });
  for (std::size_t position = 0; position < clients.size(); ++position) {
    if (position + 3 < clients.size()) {
      prefetch_all(at(clients[position + 3].client).get(), 1);
      at(clients[position + 2].client)->prefetch();
      at(clients[position + 1].client)->blocks.prefetch_versions();
    }
    Recipient& recipient = *at(clients[position].client);
    deliver(position, together && !recipient.sharing ? recipient.parcel.datagrams
                                                     : write(recipient, now, clients[position].note, desk(0)));
  }
}

Status Distributor::acknowledge(Recipient& recipient, ByteView bytes, Instant now) {
  if (bytes.empty()) return {};
  prefetch_all(&recipient, 1);
  recipient.prefetch();
  const std::optional<Acknowledgement> read = read_acknowledgement(bytes, recipient.link.next_sequence() - 1);
  if (!read) return Error{"an acknowledgement is malformed, or names a snapshot that was never sent"};
  if (read->undecodable >= recipient.restarted_at) {
    recipient.restarted_at = recipient.link.next_sequence();
    recipient.blocks.reset();
    if (frame_) recipient.list.resend_all(frame_.tick());
  }
  recipient.blocks.prefetch_versions();
  recipient.link.acknowledge(*read, now, [&](Sequence sequence, Tick tick) {
    recipient.blocks.acknowledge(sequence, tick);
    recipient.list.acknowledge(sequence, tick);
    recipient.events.acknowledge(sequence);
  });
  recipient.link.retire(now);
  return {};
}

void Distributor::forget_retired(Recipient& recipient) {
  recipient.blocks.retire_before(recipient.link.oldest_sequence());
  recipient.list.retire_before(recipient.link.oldest_sequence());
  recipient.events.retire_before(recipient.link.oldest_sequence());
}

}  // namespace
}  // namespace codec

class Replicator::State : public codec::Distributor {
  using Distributor::Distributor;
};

Replicator::Replicator(SharedSchema schema, ReplicatorSettings settings, Crew& crew)
    : state_(std::make_unique<State>(std::move(schema), settings, crew)) {}
Replicator::~Replicator() = default;

ReplicaId Replicator::add_client(std::uint32_t budget_kbit) { return state_->add(budget_kbit); }
void Replicator::remove_client(ReplicaId client) { state_->at(client).reset(); }
void Replicator::publish(Frame frame) { state_->publish(std::move(frame)); }
void Replicator::charge(ReplicaId client, std::size_t bytes) { state_->at(client)->link.budget.spend(bytes); }

void Replicator::set_avatars(ReplicaId client, std::span<const Entity> avatars) {
  state_->set_avatars(*state_->at(client), avatars);
}

std::span<const ByteView> Replicator::send(ReplicaId client, Instant now, ByteView note) {
  return state_->send(*state_->at(client), now, note);
}

void Replicator::send(std::span<const Addressee> clients, Instant now, const Deliver& deliver) {
  state_->send(clients, now, deliver);
}

Status Replicator::acknowledge(ReplicaId client, ByteView acknowledgement, Instant now) {
  return state_->acknowledge(*state_->at(client), acknowledgement, now);
}

ReplicationStats Replicator::stats(ReplicaId client) const {
  const codec::Recipient& recipient = *state_->at(client);
  return {.datagrams = recipient.link.datagrams_sent,
          .bytes = recipient.link.bytes_sent,
          .lost = recipient.link.lost(),
          .events_dropped = recipient.events.dropped(),
          .round_trip = recipient.link.round_trip(),
          .rate_kbit = static_cast<std::uint32_t>(recipient.link.budget.bytes_per_second() / 125),
          .listed = recipient.list.size(),
          .sharing = recipient.sharing};
}

}  // namespace tickhall::detail
