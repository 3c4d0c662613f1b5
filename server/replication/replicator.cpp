#include "replication/replicator.hpp"

#include <algorithm>

#include "replication/affordability.hpp"
#include "replication/block_channel.hpp"
#include "replication/delivery.hpp"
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

struct ReplicatedClient {
  ReplicatedClient(std::uint32_t budget_kbit, std::size_t payload, std::size_t overhead)
      : max_payload(payload), link(budget_kbit, payload + overhead) {}

  IsListed is_listed() const {
    return [this](std::uint32_t slot) {
      const ListEntry* entry = list.find(slot);
      return entry != nullptr && entry->removal == Removal::none;
    };
  }

  ProgressOf progress_in(const FrameData& frame) const {
    return [this, &frame](Entity entity) {
      const ListEntry* entry = list.find(entity.index());
      if (entry != nullptr && entry->removal == Removal::none && entity_at(entry->slot, entry->generation) == entity)
        return entry->joined ? Progress::arrived : Progress::on_its_way;
      // Until the client has heard of its end, an entity of the list covers the one in the blocks.
      const bool covered = entry != nullptr && (entry->removal == Removal::none || !entry->acknowledged);
      if (!covered && blocks.has_brought(frame, entity)) return Progress::arrived;
      const bool shared = delivery.sends_blocks() && frame.holds(entity) &&
                          !frame.block_holding(entity.index())->restricted.test(entity.index() % block_rows);
      return shared ? Progress::on_its_way : Progress::not_coming;
    };
  }

  /// With hundreds of clients, each one's state has left the cache by its next turn.
  void prefetch() const {
    link.prefetch();
    blocks.prefetch();
    list.prefetch();
  }

  std::size_t max_payload;
  Link link;
  Viewpoint viewpoint;
  BlockChannel blocks;
  ListChannel list;
  EventChannel events;
  Affordability affordability;
  Delivery delivery;

  Sequence restarted_at = 0;
  Instant heartbeat_due = Instant::min();
  int lingering = 0;
  Instant rationed_until = Instant::min();
  bool rationed = false;
  Bundle bundle;  ///< What the crew has written for it.
};

/// What one thread needs to write snapshots.
struct Desk {
  Desk(const FrameSchema& schema, const ReplicatorSettings& settings) : work(schema), out(settings) {}

  Listing listing;
  std::vector<std::uint32_t> awaited;
  ListWorkspace work;
  Outgoing out;
};

class Distributor {
 public:
  Distributor(SharedSchema schema, ReplicatorSettings settings, Crew& crew)
      : schema_(std::move(schema)), settings_(settings), crew_(crew), interest_(*schema_), desks_(crew) {}

  ClientIndex add(std::uint32_t budget_kbit, std::size_t wanted_payload) {
    const std::size_t payload = std::min(wanted_payload, settings_.max_payload);
    invariant(payload >= 400 && payload + settings_.overhead <= 1800, "a usable payload size");
    auto place = std::find(clients_.begin(), clients_.end(), nullptr);
    if (place == clients_.end()) place = clients_.emplace(place);
    *place = std::make_unique<ReplicatedClient>(budget_kbit == 0 ? 0 : std::max(budget_kbit, min_budget_kbit), payload,
                                                settings_.overhead);
    located_ = false;
    return static_cast<ClientIndex>(place - clients_.begin());
  }

  std::unique_ptr<ReplicatedClient>& at(ClientIndex id) {
    const auto index = static_cast<std::size_t>(id);
    invariant(index < clients_.size() && clients_[index], "a client is used between adding and removing it");
    return clients_[index];
  }

  void set_avatars(ReplicatedClient& client, std::span<const Entity> avatars) {
    if (std::ranges::equal(avatars, client.viewpoint.avatars)) return;
    client.viewpoint.avatars.assign(avatars.begin(), avatars.end());
    located_ = false;
  }

  void publish(Frame frame) {
    invariant(!frame_ || frame.tick() > frame_.tick(), "frames are published at rising ticks");
    frame_ = std::move(frame);
    interest_.start(frame_.data());
    cache_.start(frame_.data());
    located_ = false;
    if (frame_.event_count() == 0) return;
    locate();
    for (const std::unique_ptr<ReplicatedClient>& client : clients_) {
      if (client) queue_events(*client);
    }
  }

  std::span<const ByteView> send(ReplicatedClient& client, Instant now, ByteView note);
  void send(std::span<const ClientNote> clients, Instant now, const Replicator::Deliver& deliver);
  Status acknowledge(ReplicatedClient& client, ByteView bytes, Instant now);

 private:
  Desk& desk(std::size_t hand) { return desks_.at(hand, *schema_, settings_); }
  void locate();
  void queue_events(ReplicatedClient& client);
  void gather_near();
  void choose_mode(ReplicatedClient& client, Instant now);
  void prepare(ReplicatedClient& client, Instant now);
  /// Several threads may call it at once for clients that are not sent blocks.
  std::span<const ByteView> write(ReplicatedClient& client, Instant now, ByteView note, Desk& desk);
  void write_changes(ReplicatedClient& client, Desk& desk);
  static void forget_retired(ReplicatedClient& client);

  SharedSchema schema_;
  ReplicatorSettings settings_;
  Crew& crew_;
  Frame frame_;
  Interest interest_;
  SectionCache cache_;
  PerHand<Desk> desks_;
  std::vector<std::unique_ptr<ReplicatedClient>> clients_;
  std::vector<Sphere> spheres_;
  bool located_ = false;
  bool gathered_ = false;
};

void Distributor::locate() {
  if (std::exchange(located_, true)) return;
  gathered_ = false;
  for (const std::unique_ptr<ReplicatedClient>& client : clients_) {
    if (client) interest_.locate(client->viewpoint);
  }
}

void Distributor::queue_events(ReplicatedClient& client) {
  const FrameData& frame = frame_.data();
  const IsListed listed = client.is_listed();
  const ProgressOf progress = client.progress_in(frame);
  std::span<const Subjects::Entry> rest =
      frame.subjects ? frame.subjects->entries() : std::span<const Subjects::Entry>();
  for (std::uint32_t index = 0; index < frame.event_count; ++index) {
    std::size_t links = 0;
    while (links < rest.size() && rest[links].event == index) ++links;
    const Ref<Record>& event = frame.events()[index];
    if (interest_.may_hear(client.viewpoint, listed, *event, rest.first(links)))
      client.events.push(*schema_, frame.tick, event, progress);
    rest = rest.subspan(links);
  }
}

void Distributor::gather_near() {
  if (std::exchange(gathered_, true)) return;
  spheres_.clear();
  for (const std::unique_ptr<ReplicatedClient>& client : clients_) {
    if (!client || !client->viewpoint.limited) continue;
    spheres_.insert(spheres_.end(), client->viewpoint.outer_spheres.begin(), client->viewpoint.outer_spheres.end());
  }
  interest_.gather_near(spheres_, crew_);
}

void Distributor::choose_mode(ReplicatedClient& client, Instant now) {
  const Budget& budget = client.link.budget;
  if (!client.delivery.started()) client.affordability.guess(frame_.data(), budget);
  const bool changing_over = client.delivery.mode() == Delivery::Mode::list_and_blocks;
  const std::size_t bytes = (client.blocks.demand() + (changing_over ? 0 : client.list.bits())) / 8;
  const std::size_t headers = (bytes / client.max_payload + 1) * (settings_.overhead + envelope_bytes);
  const double needed = bytes == 0 ? 0 : static_cast<double>(bytes + headers);
  client.affordability.measure(now, budget, needed, client.list.cut_short());
  if (client.list.cut_short()) client.rationed_until = now + std::chrono::seconds(2);
  client.rationed = now < client.rationed_until;

  client.delivery.advance(frame_.tick(), client.viewpoint.limited, client.affordability.shared_blocks_fit(),
                          client.blocks, client.list);
}

void Distributor::prepare(ReplicatedClient& client, Instant now) {
  locate();
  interest_.index_claims();
  if (client.viewpoint.limited) gather_near();
  client.link.retire(now);
  choose_mode(client, now);
}

void Distributor::write_changes(ReplicatedClient& client, Desk& desk) {
  const Viewpoint& viewpoint = client.viewpoint;
  const ListTurn turn{frame_.data(), interest_, viewpoint, desk.work, desk.out, desk.awaited};
  client.list.update(turn,
                     client.delivery.lists_public_entities()
                         ? interest_.list_visible(viewpoint, client.is_listed(), desk.listing)
                         : interest_.list_private(viewpoint, desk.listing),
                     client.delivery.sends_blocks());
  client.events.review(*schema_, client.progress_in(frame_.data()), desk.awaited);
  client.events.write(frame_.tick(), desk.work.encoded, desk.out);
  client.list.write(turn);
  if (client.delivery.sends_blocks()) client.blocks.write(frame_.data(), clients_.size(), cache_, desk.out);
}

std::span<const ByteView> Distributor::write(ReplicatedClient& client, Instant now, ByteView note, Desk& desk) {
  invariant(note.size() <= max_note_bytes, "a note is within its limit");
  forget_retired(client);
  Outgoing& out = desk.out;
  bool speaks = now >= client.heartbeat_due;
  const bool may_send = out.begin(client.link, client.max_payload, now,
                                  {frame_.tick(), note, client.delivery.complete(), client.delivery.no_blocks()});
  if (may_send && !client.link.silent(now)) {
    write_changes(client, desk);
    speaks |= out.has_sent() || client.lingering > 0;
    client.lingering = out.has_sent() ? lingering_turns : std::max(client.lingering - 1, 0);
    if (speaks) client.list.write_unchanged(out);
    if (speaks && client.delivery.sends_blocks()) client.blocks.write_unchanged(frame_.data(), out);
  }
  const std::span<const ByteView> datagrams = out.finish(speaks);
  if (!datagrams.empty()) client.heartbeat_due = now + heartbeat_interval;
  return datagrams;
}

std::span<const ByteView> Distributor::send(ReplicatedClient& client, Instant now, ByteView note) {
  if (!frame_) return {};
  prepare(client, now);
  return write(client, now, note, desk(0));
}

void Distributor::send(std::span<const ClientNote> clients, Instant now, const Replicator::Deliver& deliver) {
  if (!frame_) return;
  Duration estimate{};
  for (const ClientNote& note : clients) {
    ReplicatedClient& client = *at(note.client);
    prepare(client, now);
    if (!client.delivery.sends_blocks()) estimate += client.list.size() * time_to_list_an_entity;
  }
  const bool together = crew_.shares(estimate);
  crew_.share(together ? clients.size() : 0, estimate, [&](std::size_t position, std::size_t hand) {
    ReplicatedClient& client = *at(clients[position].client);
    if (client.delivery.sends_blocks()) return;
    write(client, now, clients[position].note, desk(hand));
    desk(hand).out.hand_over(client.bundle);
  });
  for (std::size_t position = 0; position < clients.size(); ++position) {
    if (position + 3 < clients.size()) {
      prefetch_all(at(clients[position + 3].client).get(), 1);
      at(clients[position + 2].client)->prefetch();
      at(clients[position + 1].client)->blocks.prefetch_versions();
    }
    ReplicatedClient& client = *at(clients[position].client);
    deliver(position, together && !client.delivery.sends_blocks()
                          ? client.bundle.datagrams
                          : write(client, now, clients[position].note, desk(0)));
  }
}

Status Distributor::acknowledge(ReplicatedClient& client, ByteView bytes, Instant now) {
  if (bytes.empty()) return {};
  prefetch_all(&client, 1);
  client.prefetch();
  const std::optional<Acknowledgement> read = read_acknowledgement(bytes, client.link.next_sequence() - 1);
  if (!read) return Error{"an acknowledgement is malformed, or names a snapshot that was never sent"};
  if (read->undecodable >= client.restarted_at) {
    client.restarted_at = client.link.next_sequence();
    client.blocks.reset();
    if (frame_) client.list.resend_all(frame_.tick());
  }
  client.blocks.prefetch_versions();
  client.link.acknowledge(*read, now, [&](Sequence sequence, Tick tick) {
    client.blocks.acknowledge(sequence, tick);
    client.list.acknowledge(sequence, tick);
    client.events.acknowledge(sequence);
  });
  client.link.retire(now);
  return {};
}

void Distributor::forget_retired(ReplicatedClient& client) {
  client.blocks.retire_before(client.link.oldest_sequence());
  client.list.retire_before(client.link.oldest_sequence());
  client.events.retire_before(client.link.oldest_sequence());
}

}  // namespace
}  // namespace codec

class Replicator::State : public codec::Distributor {
  using Distributor::Distributor;
};

Replicator::Replicator(SharedSchema schema, ReplicatorSettings settings, Crew& crew)
    : state_(std::make_unique<State>(std::move(schema), settings, crew)) {}
Replicator::~Replicator() = default;

ClientIndex Replicator::add_client(std::uint32_t budget_kbit, std::size_t payload) {
  return state_->add(budget_kbit, payload);
}
void Replicator::remove_client(ClientIndex client) { state_->at(client).reset(); }
void Replicator::publish(Frame frame) { state_->publish(std::move(frame)); }
void Replicator::charge(ClientIndex client, std::size_t bytes) { state_->at(client)->link.budget.spend(bytes); }

void Replicator::set_avatars(ClientIndex client, std::span<const Entity> avatars) {
  state_->set_avatars(*state_->at(client), avatars);
}

std::span<const ByteView> Replicator::send(ClientIndex client, Instant now, ByteView note) {
  return state_->send(*state_->at(client), now, note);
}

void Replicator::send(std::span<const ClientNote> clients, Instant now, const Deliver& deliver) {
  state_->send(clients, now, deliver);
}

Status Replicator::acknowledge(ClientIndex client, ByteView acknowledgement, Instant now) {
  return state_->acknowledge(*state_->at(client), acknowledgement, now);
}

ReplicationStats Replicator::stats(ClientIndex index) const {
  const codec::ReplicatedClient& client = *state_->at(index);
  return {.datagrams = client.link.datagrams_sent,
          .bytes = client.link.bytes_sent,
          .lost = client.link.lost(),
          .events_dropped = client.events.dropped(),
          .round_trip = client.link.round_trip(),
          .rate_kbit = static_cast<std::uint32_t>(client.link.budget.bytes_per_second() / 125),
          .listed = client.list.size(),
          .sharing = client.delivery.started() && client.delivery.sends_blocks(),
          .deviation = client.link.deviation(),
          .rationed = client.rationed,
          .queueing = client.link.queueing()};
}

}  // namespace tickhall::detail
