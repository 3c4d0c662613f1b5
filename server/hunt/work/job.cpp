#include "hunt/work/job.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"

namespace tickhall::detail {
namespace {

using Packed = nlohmann::json;

constexpr std::size_t max_job_bytes = std::size_t{1} << 31;

template <class Items>
Packed pack_raw(const Items& items) {
  static_assert(std::is_trivially_copyable_v<typename Items::value_type>);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(items.data());
  return Packed::binary(Bytes(bytes, bytes + std::span(items).size_bytes()));
}

template <class Item>
std::vector<Item> items_in(const Bytes& bytes) {
  std::vector<Item> items(bytes.size() / sizeof(Item));
  std::copy_n(bytes.data(), items.size() * sizeof(Item), reinterpret_cast<std::uint8_t*>(items.data()));
  return items;
}

Packed pack(const std::optional<std::string>& text) { return text ? Packed(*text) : Packed(); }

Packed pack(const Fault& fault) {
  return Packed::array(
      {fault.kind, fault.subject, fault.detail, fault.tick.value, fault.entity.id, pack(fault.system)});
}

Fault unpack_fault(const Packed& at) {
  return {at[0],   at[1],   at[2],
          {at[3]}, {at[4]}, at[5].is_null() ? std::nullopt : std::optional(at[5].get<std::string>())};
}

Packed pack(const Foothold& foothold) {
  return Packed::array(
      {foothold.tick.value, pack_raw(foothold.checkpoint), pack_raw(foothold.hunters), pack_raw(foothold.trends)});
}

Foothold unpack_foothold(const Packed& at) {
  Foothold foothold{{at[0]}, at[1].get_binary(), {}, items_in<Trend>(at[3].get_binary())};
  std::ranges::copy(items_in<Hunter>(at[2].get_binary()), foothold.hunters.begin());
  return foothold;
}

/// Discarded if the file is missing or cut short.
Packed read_packed(const std::filesystem::path& file) {
  const Result<Bytes> bytes = read_file(file, max_job_bytes);
  return Packed::from_msgpack(bytes ? *bytes : Bytes(), true, false);
}

std::string text_in(const std::filesystem::path& file) {
  const Result<std::string> text = read_text_file(file, max_job_bytes);
  return text ? *text : "";
}

Fault fault_of_death(const JobFiles& files, int exit_status, Tick tick) {
  const std::string words = text_in(files.last_words());
  const std::vector<std::string_view> lines = split(words, '\n');
  if (lines.size() < 2) return {Fault::Kind::crash, fmt::format("it exits with status {}", exit_status), {}, tick};
  Fault fault{lines[0].empty() ? Fault::Kind::endless : Fault::Kind::crash, std::string(lines[0]), {}, tick};
  if (!lines[1].empty()) fault.system = lines[1];
  return fault;
}

}  // namespace

Status write_job(const JobFiles& files, const HuntJob& job) {
  const auto& [game, settings, most_players, allows_growth, longest_tick] = job.quarry;
  const Script& script = job.script;
  const Packed level = settings.level ? Packed::array({settings.level->name, settings.level->text}) : Packed();
  return write_file(
      files.job(),
      Packed::to_msgpack(Packed::array(
          {job.task,
           Packed::array(
               {game, settings.options, level, settings.tick_rate, allows_growth, longest_tick, most_players}),
           Packed::array({script.seed, pack(*script.start), script.last.value, script.twinned, pack_raw(script.moves)}),
           job.temperament, pack_raw(job.seen), pack(job.fault), job.recording})));
}

Result<HuntJob> read_job(const JobFiles& files) {
  const Packed at = read_packed(files.job());
  if (!at.is_array()) return Error{"cannot read the job " + quote(files.job().generic_string())};
  const Packed& quarry = at[1];
  const Packed& script = at[2];
  MatchSettings settings{.options = quarry[1], .seed = script[0], .tick_rate = quarry[3]};
  if (!quarry[2].is_null()) settings.level = LevelFile{quarry[2][0], quarry[2][1]};
  return HuntJob{at[0],
                 {quarry[0], std::move(settings), quarry[6], quarry[4], quarry[5]},
                 {script[0],
                  std::make_shared<Foothold>(unpack_foothold(script[1])),
                  {script[2]},
                  script[3],
                  items_in<Move>(script[4].get_binary())},
                 at[3],
                 std::string(text_of(at[4].get_binary())),
                 unpack_fault(at[5]),
                 at[6]};
}

Status write_outcome(const JobFiles& files, const Outcome& outcome) {
  Packed discoveries = Packed::array();
  for (const auto& [foothold, features] : outcome.discoveries)
    discoveries.push_back(Packed::array({pack(foothold), pack_raw(features)}));
  const Packed fault = outcome.fault ? pack(*outcome.fault) : Packed();
  return write_file(files.outcome(),
                    Packed::to_msgpack(Packed::array({fault, discoveries, outcome.story, outcome.error})));
}

Result<Outcome> read_outcome(const JobFiles& files, int exit_status) {
  Outcome outcome;
  const Result<Bytes> log = read_file(files.log(), max_job_bytes);
  if (log) outcome.moves = items_in<Move>(*log);
  const bool began = !outcome.moves.empty();
  if (began) outcome.last = outcome.moves.back().tick;
  std::erase_if(outcome.moves, [](const Move& move) { return move.kind == Move::Kind::pulse; });

  const Packed at = read_packed(files.outcome());
  if (!at.is_array()) {
    const std::string errors = text_in(files.errors());
    const std::string last_line = one_line(split(trim(errors), '\n').back());
    if (!began)
      return Error{fmt::format("a match ended with status {} before its first tick: {}", exit_status, last_line)};
    outcome.fault = fault_of_death(files, exit_status, outcome.last);
    outcome.fault->detail = last_line;
    return outcome;
  }
  if (!at[3].get<std::string>().empty()) return Error{at[3]};
  if (!at[0].is_null()) outcome.fault = unpack_fault(at[0]);
  for (const Packed& found : at[1])
    outcome.discoveries.push_back({unpack_foothold(found[0]), items_in<Feature>(found[1].get_binary())});
  at[2].get_to(outcome.story);
  return outcome;
}

}  // namespace tickhall::detail
