#include "replay/diff.hpp"

#include <algorithm>
#include <map>

#include "base/catching.hpp"
#include "capture/capture.hpp"
#include "replay/writers.hpp"
#include "schema/convert.hpp"
#include "storage/tape.hpp"

namespace tickhall::detail {
namespace {

/// By name, and by how many earlier players have the same.
std::map<std::pair<std::string, int>, int> scores_in(const Frame& frame) {
  std::map<std::pair<std::string, int>, int> scores;
  const std::optional<TypeIndex> type = frame.schema().find(Player::tickhall_name);
  if (!type) return scores;
  const Converter converter(frame.schema()[*type], descriptor_of<Player>());
  std::vector<std::byte> stored(frame.schema()[*type].size);
  std::map<std::string, int> namesakes;
  frame.each([&](const EntityView& entity) {
    const std::optional<ValueView> value = entity.find(*type);
    if (!value) return;
    value->read(stored.data());
    Player player;
    converter.convert(stored.data(), reinterpret_cast<std::byte*>(&player));
    const std::string name(player.name.view());
    scores[{name, namesakes[name]++}] = player.score;
  });
  return scores;
}

std::vector<ScoreChange> score_changes(const Frame& recorded, const Frame& now) {
  std::map<std::pair<std::string, int>, ScoreChange> all;
  for (const auto& [who, score] : scores_in(recorded)) all[who].recorded = score;
  for (const auto& [who, score] : scores_in(now)) all[who].now = score;
  std::vector<ScoreChange> changes;
  for (const auto& [who, score] : all) {
    if (score.recorded != score.now) changes.push_back({who.first, score.recorded, score.now});
  }
  return changes;
}

/// Compares the fields that the recording and this build both have digests of.
class HiddenComparison {
 public:
  HiddenComparison(const World& world, const RecordingHeader& header)
      : digests_(world), width_(header.digested.size()) {
    for (const FieldDigests::Subject& subject : digests_.subjects())
      places_.push_back(std::ranges::find(header.digested, subject.key) - header.digested.begin());
  }

  /// Call it for each tick. An event is only ever a clue: a game may reach the same state by other events.
  std::vector<WatchedField> differing(ByteView recorded, bool& state_differs) {
    const ByteView now = digests_.take();
    std::vector<WatchedField> fields;
    for (std::size_t index = 0; index < now.size() && recorded.size() == width_; ++index) {
      if (places_[index] == width_ || recorded[places_[index]] == now[index]) continue;
      const FieldDigests::Subject& subject = digests_.subjects()[index];
      fields.push_back({subject.type.descriptor->name, subject.field != nullptr ? subject.field->name : ""});
      state_differs |= subject.type.descriptor->role != Role::event;
    }
    return fields;
  }

 private:
  FieldDigests digests_;
  std::size_t width_;
  std::vector<std::size_t> places_;
};

/// What a first pass over the match finds.
struct Clues {
  std::optional<Tick> first_tick;
  std::vector<WatchedField> hidden;  ///< In that tick.
  std::optional<Divergence> visible;
};

Result<Clues> compare_match(Rerun& rerun, MatchDiff& diff, const RerunProgress& progress) {
  RecordingReader& recording = rerun.recording();
  Simulation& simulation = rerun.simulation();
  FrameCapture capture(simulation.world());
  HiddenComparison hidden(simulation.world(), recording.header());
  Frame frame = capture.capture(rerun.tick());
  std::optional<Tape> tape;
  if (!diff.written.empty()) tape.emplace(diff.written, simulation, recording.header().room, frame);

  Clues clues;
  Result<RecordedStep> step = recording.step(rerun.tick());
  while (step && diff.failure.empty() && rerun.tick() <= diff.last_tick) {
    const Tick tick = rerun.tick();
    const Result<Frame> recorded = clues.visible ? Frame() : recording.frame(tick);
    if (!recorded) return recorded.error();
    // The first frame's events were sent before the checkpoint.
    if (const auto seen = *recorded ? first_difference(*recorded, frame, NewTypes::are_ignored) : std::nullopt;
        seen && (tick != diff.first_tick || seen->entity || !seen->field.empty()))
      clues.visible = {tick, seen->entity, 0, seen->component, seen->field, seen->left, seen->right};
    bool differs = clues.visible.has_value();
    if (std::vector<WatchedField> fields = hidden.differing(step->digests, differs); differs && !clues.first_tick) {
      clues.first_tick = tick;
      clues.hidden = std::move(fields);
    }
    if (progress) progress(tick);
    if (tick == rerun.final_tick()) break;
    step = rerun.next();
    if (!step) break;

    const Status stepped = catching([&] {
      simulation.step(step->input);
      frame = capture.capture(tick + 1);
      return Status();
    });
    diff.failure = stepped.error().message;
    diff.failure_tick = tick + 1;
    if (tape && stepped) tape->add(step->input, frame);
  }
  const Result<Frame> last = step ? recording.frame(diff.last_tick) : step.error();
  if (!last) return last.error();
  if (diff.failure.empty() && diff.recorded_failure.empty()) diff.scores = score_changes(*last, frame);
  if (const Status closed = tape ? tape->close(diff.failure, step->input) : Status(); !closed) return closed.error();
  return clues;
}

void name_writers(Divergence& divergence, std::span<const FieldWrite> writes, const World& world) {
  for (const FieldWrite& write : writes) divergence.writers.push_back(write.system);
  for (const SystemInfo& system : world.systems()) {
    if (writes.empty() && std::ranges::count(system.access, SystemAccess{divergence.component, true}) != 0)
      divergence.possible_writers.push_back(system.name);
  }
}

/// Of all that differs after a tick, what was finished first is the likeliest cause of the rest.
Divergence find_cause(Rerun& rerun, const Clues& clues) {
  const Tick tick = *clues.first_tick;
  const bool seen = clues.visible && clues.visible->tick == tick;
  std::vector<WatchedField> fields = clues.hidden;
  if (seen) fields.insert(fields.begin(), {clues.visible->component, clues.visible->field, clues.visible->entity});
  const bool in_set_up = tick == rerun.tick();
  const auto writes =
      in_set_up ? std::vector<std::vector<FieldWrite>>(fields.size()) : watch_writes(rerun, tick, fields);
  const auto chosen = std::ranges::min_element(writes, {}, [](const std::vector<FieldWrite>& own) {
    return own.empty() ? std::numeric_limits<std::size_t>::max() : own.back().order;
  });
  const WatchedField& field = fields[chosen - writes.begin()];
  Divergence cause{.tick = tick, .component = field.component, .field = field.field};
  if (seen && chosen == writes.begin()) {
    cause = *clues.visible;
  } else if (!chosen->empty()) {
    const auto& values = chosen->back().values;
    cause.entity = values.front().first;
    cause.other_entities = cause.entity ? values.size() - 1 : 0;
    if (values.size() == 1) cause.now = values.front().second;
  }
  cause.in_set_up = in_set_up;
  if (!in_set_up) name_writers(cause, *chosen, rerun.simulation().world());
  return cause;
}

}  // namespace

Result<MatchDiff> diff_match(const std::filesystem::path& file, std::span<const GameDefinition> games,
                             const std::filesystem::path& write_to, const RerunProgress& progress) {
  const auto open = [&] { return Rerun::open(file, games, Rerun::SetUp::as_it_is_now); };
  Result<Rerun> rerun = open();
  if (!rerun) return rerun.error();
  MatchDiff diff{.first_tick = rerun->tick(),
                 .last_tick = rerun->recording().last_tick(),
                 .complete = rerun->recording().complete(),
                 .recorded_failure = rerun->recording().failure(),
                 .written = write_to};
  Result<Clues> clues = catching([&] { return compare_match(*rerun, diff, progress); });
  if (!clues) return clues.error();
  if (!clues->first_tick) return diff;

  // Looking after each system is slow, so it is done in a run of its own, once the tick is known.
  rerun = open();
  if (!rerun) return rerun.error();
  diff.first = find_cause(*rerun, *clues);
  if (diff.first->recorded || !clues->visible) return diff;
  rerun = open();
  if (!rerun) return rerun.error();
  diff.visible = find_cause(*rerun, {clues->visible->tick, {}, clues->visible});
  return diff;
}

}  // namespace tickhall::detail
