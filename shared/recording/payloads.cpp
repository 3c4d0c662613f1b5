#include "recording/payloads.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/pad_bytes.hpp"
#include "recording/wire_parts.hpp"
#include "schema/field_digests.hpp"
#include "wire/recording_generated.h"

namespace tickhall::detail {
namespace {

constexpr std::size_t max_index_entries = 4096;
constexpr std::size_t max_recorded_options = 1024;

Error malformed(const Chunk& chunk) { return {fmt::format("the chunk at byte {} is malformed", chunk.offset)}; }

std::uint64_t joined(std::uint32_t low, std::uint32_t high) { return std::uint64_t{high} << 32 | low; }

flatbuffers::Offset<wire::RecordedTicks> write_run(flatbuffers::FlatBufferBuilder& builder, const TickRun& run) {
  std::vector<wire::RecordedTick> ticks;
  Bytes inputs;
  TickRun::Entry before;
  for (const TickRun::Entry& entry : run.entries) {
    const Tick tick = run.first + std::ssize(ticks);
    ticks.emplace_back(entry.hash, entry.hash >> 32, entry.frame_end - before.frame_end,
                       entry.input_end - before.input_end);
    for (const auto& [seat, pad, view_tick, glance] :
         std::span(run.inputs).subspan(before.input_end, ticks.back().pad_count())) {
      append_numbers(inputs, seat, tick.value - view_tick.value);
      append_pad(inputs, pad, glance);
    }
    before = entry;
  }
  std::vector<flatbuffers::Offset<wire::RecordedEvent>> events;
  events.reserve(run.events.size());
  for (const auto& [tick, event] : run.events) {
    const auto text = builder.CreateString(event.text);
    const auto data = event.data.empty() ? 0 : builder.CreateString(event.data);
    events.push_back(wire::CreateRecordedEvent(builder, tick.value, static_cast<std::uint8_t>(event.kind),
                                               static_cast<std::uint32_t>(event.seat), text, event.count, data));
  }
  return wire::CreateRecordedTicksDirect(builder, &ticks, &run.frames, nullptr, &events, &inputs, &run.digests);
}

/// Version 1 kept them as structs.
Bytes inputs_in(const wire::RecordedTicks& stored) {
  Bytes inputs = parts::bytes(stored.inputs());
  parts::each(stored.pads(), [&](const wire::RecordedPad& pad) {
    append_numbers(inputs, pad.seat(), pad.lag());
    append_pad(inputs,
               {pad.buttons(), pad.left_x(), pad.left_y(), pad.right_x(), pad.right_y(), pad.left_trigger(),
                pad.right_trigger()},
               std::nullopt);
  });
  return inputs;
}

std::optional<TickRun> read_run(const wire::RecordedTicks& stored, Tick first, std::size_t payload_size) {
  const Bytes all_inputs = inputs_in(stored);
  ByteView inputs = all_inputs;
  TickRun run{.first = first, .frames = parts::bytes(stored.frames()), .digests = parts::bytes(stored.digests())};
  std::uint64_t frame_end = 0;
  bool valid = true;
  parts::each(stored.ticks(), [&](const wire::RecordedTick& entry) {
    const Tick tick = first + std::ssize(run.entries);
    frame_end += entry.frame_size();
    valid &= frame_end <= run.frames.size();
    for (std::uint32_t left = entry.pad_count(); valid && left != 0; --left) {
      SeatInput& input = run.inputs.emplace_back();
      std::uint32_t lag = 0;
      valid = take_numbers(inputs, input.seat, lag) && take_pad(inputs, input.pad, input.glance);
      input.view_tick = {tick.value - lag};
    }
    run.entries.push_back({joined(entry.hash_low(), entry.hash_high()), static_cast<std::uint32_t>(frame_end),
                           static_cast<std::uint32_t>(run.inputs.size())});
  });
  parts::each(stored.events(), [&](const wire::RecordedEvent& event) {
    constexpr std::size_t longest_text = 256;
    valid &= event.kind() <= static_cast<std::uint8_t>(OutsideEvent::Kind::last);
    run.events.push_back(
        {{event.tick()},
         {static_cast<OutsideEvent::Kind>(event.kind()), SeatId{event.seat()}, parts::text(event.text(), longest_text),
          event.count(), parts::text(event.data(), payload_size)}});
    // Many events could share one long string.
    payload_size -= run.events.back().event.data.size();
  });
  return valid ? std::optional(std::move(run)) : std::nullopt;
}

}  // namespace

Bytes encode_match(const RecordingHeader& header) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<wire::MatchOption>> options;
  options.reserve(header.options.size());
  for (const auto& [name, value] : header.options)
    options.push_back(wire::CreateMatchOptionDirect(builder, name.c_str(), value.c_str()));
  std::vector<flatbuffers::Offset<flatbuffers::String>> digested;
  digested.reserve(header.digested.size());
  for (const std::string& key : header.digested) digested.push_back(builder.CreateString(key));
  const Bytes catalogue = encode_catalogue(header.catalogue);
  return parts::finished(
      builder, wire::CreateMatchDescriptionDirect(
                   builder, header.game.c_str(), header.room.c_str(), header.build.c_str(), header.started,
                   static_cast<std::uint16_t>(header.tick_rate), header.seed, &options,
                   header.level ? header.level->c_str() : nullptr, header.level_name.c_str(), &header.descriptors,
                   &header.assets, catalogue.empty() ? nullptr : &catalogue, &digested, header.arranged));
}

Result<RecordingHeader> read_match(ChunkFile& file, std::string_view what, std::uint32_t newest) {
  const std::optional<Chunk> chunk = file.at(0);
  if (!chunk || chunk->kind != ChunkKind::match)
    return Error{file.size() == 0 ? "it is empty"
                                  : fmt::format("it is not a Tickhall {}, or its start is damaged", what)};
  if (chunk->version > newest) {
    return Error{fmt::format("it has format version {}, and this build reads up to {}: upgrade Tickhall",
                             chunk->version, newest)};
  }
  const Result<Bytes> payload = file.payload(*chunk);
  if (!payload) return payload.error();
  const auto* match = parts::verified<wire::MatchDescription>(*payload);
  if (match == nullptr || match->tick_rate() == 0 ||
      flatbuffers::VectorLength(match->options()) > max_recorded_options ||
      flatbuffers::VectorLength(match->digested()) > FieldDigests::most_subjects)
    return malformed(*chunk);
  RecordingHeader header{.version = chunk->version,
                         .game = parts::text(match->game()),
                         .room = parts::text(match->room()),
                         .build = parts::text(match->build()),
                         .started = match->started(),
                         .tick_rate = match->tick_rate(),
                         .seed = match->seed(),
                         .level_name = parts::text(match->level_name()),
                         .descriptors = parts::bytes(match->descriptors()),
                         .assets = parts::bytes(match->assets()),
                         .arranged = match->arranged()};
  parts::each(match->digested(),
              [&](const flatbuffers::String& key) { header.digested.push_back(parts::text(&key, 256)); });
  Result<Catalogue> catalogue = decode_catalogue(parts::bytes(match->catalogue()));
  if (!catalogue) return catalogue.error();
  header.catalogue = *std::move(catalogue);
  if (match->level() != nullptr) header.level = match->level()->str();
  parts::each(match->options(), [&](const wire::MatchOption& option) {
    header.options[parts::text(option.name())] = parts::text(option.value());
  });
  return header;
}

void TickRun::add(const TickInput& input, std::uint64_t hash, ByteView its_digests) {
  digests.insert(digests.end(), its_digests.begin(), its_digests.end());
  inputs.insert(inputs.end(), input.inputs.begin(), input.inputs.end());
  entries.push_back({hash, 0, static_cast<std::uint32_t>(inputs.size())});
  for (const OutsideEvent& event : input.events) events.push_back({last(), event});
}

ByteView TickRun::frame(Tick tick) const {
  const std::size_t start = tick == first ? 0 : entries[tick - first - 1].frame_end;
  return ByteView(frames).subspan(start, entries[tick - first].frame_end - start);
}

RecordedStep TickRun::step(Tick tick) const {
  const Entry& entry = entries[tick - first];
  const auto width = static_cast<std::ptrdiff_t>(digests.size() / entries.size());
  const auto own_digests = digests.begin() + (tick - first) * width;
  RecordedStep step{.hash = entry.hash, .digests = {own_digests, own_digests + width}};
  step.input.inputs.assign(inputs.begin() + (tick == first ? 0 : entries[tick - first - 1].input_end),
                           inputs.begin() + entry.input_end);
  for (const Event& event : events) {
    if (event.tick == tick) step.input.events.push_back(event.event);
  }
  return step;
}

Bytes encode_ticks(const TickRun& run) {
  flatbuffers::FlatBufferBuilder builder;
  return parts::finished(builder, write_run(builder, run));
}

Result<TickRun> decode_ticks(ByteView payload, const Chunk& chunk) {
  const auto* stored = parts::verified<wire::RecordedTicks>(payload);
  std::optional<TickRun> run = stored != nullptr ? read_run(*stored, chunk.first, payload.size()) : std::nullopt;
  if (!run || std::ssize(run->entries) != chunk.last - chunk.first + 1) return malformed(chunk);
  return std::move(*run);
}

void KeyframeIndex::add(Tick tick, std::uint64_t offset) {
  if (seen++ % spacing != 0) return;
  if (entries.size() == max_index_entries) {
    for (std::size_t kept = 0; kept < max_index_entries / 2; ++kept) entries[kept] = entries[2 * kept];
    entries.resize(max_index_entries / 2);
    spacing *= 2;
  }
  entries.push_back({tick, offset});
}

std::uint64_t KeyframeIndex::search_from(Tick tick) const {
  const auto after = std::ranges::upper_bound(entries, tick, {}, &Entry::tick);
  return after == entries.begin() ? 0 : std::prev(after)->offset;
}

Bytes encode_end(const RecordingEnd& end) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<wire::IndexEntry> keyframes;
  keyframes.reserve(end.index.entries.size());
  for (const auto& [tick, offset] : end.index.entries) keyframes.emplace_back(tick.value, offset, offset >> 32);
  const auto failed_tick = end.failed_tick.entries.empty() ? 0 : write_run(builder, end.failed_tick);
  return parts::finished(builder,
                         wire::CreateRecordingIndexDirect(builder, &keyframes, end.failure.c_str(), failed_tick));
}

Result<RecordingEnd> decode_end(ByteView payload, const Chunk& chunk) {
  const auto* stored = parts::verified<wire::RecordingIndex>(payload);
  if (stored == nullptr) return malformed(chunk);
  RecordingEnd end{.failure = parts::text(stored->failure())};
  parts::each(stored->keyframes(), [&](const wire::IndexEntry& entry) {
    end.index.add({entry.tick()}, joined(entry.offset_low(), entry.offset_high()));
  });
  if (!std::ranges::is_sorted(end.index.entries, {}, &KeyframeIndex::Entry::tick)) return malformed(chunk);
  if (stored->failed_tick() != nullptr) {
    std::optional<TickRun> run = read_run(*stored->failed_tick(), chunk.last + 1, payload.size());
    if (!run || run->entries.size() != 1) return malformed(chunk);
    end.failed_tick = std::move(*run);
  }
  return end;
}

}  // namespace tickhall::detail
