#include "replica/replica.hpp"

#include <algorithm>
#include <string>

#include "codec/acknowledgement.hpp"
#include "codec/datagram.hpp"
#include "frame/frame_data.hpp"
#include "replica/message_reader.hpp"

namespace tickhall::detail {
namespace codec {
namespace {

/// Puts together the few messages that are larger than a datagram.
class Assembler {
 public:
  /// The whole body once its last part has come, valid until the next call.
  std::optional<ByteView> add(Sequence sequence, const Datagram& datagram) {
    auto found = std::ranges::find(messages_, sequence, &Message::sequence);
    if (found == messages_.end()) {
      found = std::ranges::min_element(messages_, {}, &Message::sequence);
      *found = {sequence, std::vector<Bytes>(datagram.parts)};
    }
    std::vector<Bytes>& parts = found->parts;
    if (datagram.parts != parts.size()) return std::nullopt;
    parts[datagram.part].assign(datagram.body.begin(), datagram.body.end());
    if (std::ranges::any_of(parts, &Bytes::empty)) return std::nullopt;
    whole_.clear();
    for (const Bytes& part : parts) whole_.insert(whole_.end(), part.begin(), part.end());
    *found = {};
    return whole_;
  }

 private:
  struct Message {
    Sequence sequence = 0;
    std::vector<Bytes> parts;
  };

  std::array<Message, 16> messages_;
  Bytes whole_;
};

}  // namespace
}  // namespace codec

class Replica::State : public codec::Assembler {
 public:
  // Half of the limit is left for the indexes that refer to what is in the pool.
  State(SharedSchema schema, std::size_t memory_limit) : store(std::move(schema)), messages(store, memory_limit / 2) {}

  Result<Receipt> receive(const codec::Datagram& datagram) {
    const codec::Sequence sequence = codec::unwrap_near(datagram.sequence, received.newest());
    if (!received.is_new(sequence) || sequence < cut_before ||
        (started && tick - datagram.tick > codec::reorder_ticks)) {
      ++discarded;
      return Receipt{.tick = datagram.tick};
    }
    const std::optional<ByteView> body = datagram.parts == 1 ? datagram.body : add(sequence, datagram);
    if (!body) return Receipt{.tick = datagram.tick};
    return read_message(sequence, datagram.tick, *body);
  }

  Result<Receipt> read_message(codec::Sequence sequence, Tick at, ByteView body) {
    codec::BitReader in(body);
    const std::size_t note_size = in.take(8);
    in.skip(note_size * 8);
    if (skims && !in.failed()) return accept(sequence, at, body.subspan(1, note_size));
    const bool all_there = in.take_flag();
    const bool no_blocks = in.take_flag();
    const bool newest = sequence > received.newest();
    const bool decoded = messages.read(in, at, sequence > blocks_dropped_at);
    if (decoded && !in.failed() && newest && no_blocks) {
      blocks_dropped_at = sequence;
      messages.forget_blocks();
      if (store.scene().relies_on_blocks()) store.drop_blocks();
    }
    if (messages.finish()) cut_before = std::max(cut_before, sequence);
    store.commit(at);
    if (in.failed()) return Error{std::string("a snapshot cannot be decoded: ") + in.cause()};
    if (!decoded) {
      // A latecomer may well refer to baselines that are gone. The newest message never should, unless it leans.
      if (newest && !messages.leant_in_vain()) received.note_undecodable(sequence);
      ++discarded;
      return Receipt{.tick = at};
    }
    complete |= all_there;
    return accept(sequence, at, body.subspan(1, note_size));
  }

  Receipt accept(codec::Sequence sequence, Tick at, ByteView note) {
    received.add(sequence);
    const bool advanced = !std::exchange(started, true) || at > tick;
    if (advanced) store.scene().forget_endings(tick = at);
    return Receipt{at, true, advanced, note};
  }

  codec::Store store;
  codec::MessageReader messages;
  codec::DatagramReader datagrams;
  codec::ReceivedMessages received;
  codec::BitWriter acknowledgement;
  codec::Sequence blocks_dropped_at = 0;
  codec::Sequence cut_before = 0;
  std::uint64_t discarded = 0;
  Tick tick;
  bool started = false;
  bool complete = false;
  bool skims = false;
};

Replica::Replica(SharedSchema schema, std::size_t memory_limit)
    : state_(std::make_unique<State>(std::move(schema), memory_limit)) {}
Replica::~Replica() = default;

Result<Receipt> Replica::receive(ByteView datagram) {
  const Result<codec::Datagram> read = state_->datagrams.read(datagram);
  if (!read) return read.error();
  return state_->receive(*read);
}

void Replica::skim() { state_->skims = true; }

ByteView Replica::acknowledgement() {
  state_->acknowledgement.clear();
  state_->received.write(state_->acknowledgement, max_acknowledgement_bytes);
  return state_->acknowledgement.bytes();
}

void Replica::apply(const Frame& frame) {
  invariant(frame.schema().size() == schema()->size(), "a frame is applied to a Replica with its schema");
  if (started() && frame.tick() <= tick()) clear();
  codec::Store& held = store();
  const std::span<const codec::Ref<codec::Block>> blocks = frame.data().blocks();
  for (std::uint32_t index = 0; index < std::max(blocks.size(), held.scene().regions().size()); ++index) {
    held.apply({.block = index,
                .tick = frame.tick(),
                .rows = codec::Mask::all(),
                .values = index < blocks.size() ? blocks[index] : make_block(held.pool(), {}, {})});
  }
  for (const codec::Ref<codec::Record>& event : frame.data().events()) held.deliver({frame.tick(), event});
  state_->tick = frame.tick();
  state_->started = state_->complete = true;
  held.commit(frame.tick());
}

void Replica::clear() {
  state_->messages.forget_blocks();
  state_->tick = {};
  state_->started = state_->complete = false;
  store().clear();
}

const SharedSchema& Replica::schema() const { return state_->store.schema(); }
bool Replica::started() const { return state_->started; }
bool Replica::complete() const { return state_->complete; }
Tick Replica::tick() const { return state_->tick; }
codec::Store& Replica::store() { return state_->store; }

std::size_t Replica::entity_count() const {
  const codec::Scene& scene = state_->store.scene();
  std::size_t count = 0;
  for (std::uint32_t block = 0; block < scene.regions().size(); ++block) count += scene.occupied(block).count();
  return count - (singletons() ? 1 : 0);
}

std::optional<EntityView> Replica::find(Entity entity) const {
  const std::optional<EntityView> view = state_->store.scene().view(entity.index());
  return entity && view && view->entity() == entity ? view : std::nullopt;
}

void Replica::each(const std::function<void(const EntityView&)>& visit) const {
  const codec::Scene& scene = state_->store.scene();
  for (std::uint32_t block = 0; block < scene.regions().size(); ++block) {
    scene.occupied(block).each([&](std::uint32_t row) {
      if (const std::uint32_t slot = block * codec::block_rows + row; slot != 0) visit(*scene.view(slot));
    });
  }
}

std::optional<EntityView> Replica::singletons() const { return state_->store.scene().view(0); }

void Replica::on_event(std::function<void(const EventView&)> handler) { store().on_event = std::move(handler); }

void Replica::on_departure(std::function<void(Entity entity, bool destroyed)> handler) {
  store().scene().on_departure = std::move(handler);
}

ReplicaStats Replica::stats() const {
  const std::uint64_t applied = state_->received.count();
  return {applied, state_->discarded, static_cast<std::uint64_t>(state_->received.newest()) - applied};
}

}  // namespace tickhall::detail
