#include "replay/rerun.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "capture/capture.hpp"
#include "storage/match_files.hpp"
#include "storage/set_up/edits.hpp"

namespace tickhall::detail {

Result<Rerun> Rerun::open(const std::filesystem::path& path, std::span<const GameDefinition> games, SetUp set_up) {
  Result<RecordingReader> recording = RecordingReader::open(path);
  if (!recording) return recording.error();
  const RecordingHeader& header = recording->header();
  const auto refused = [&](const std::string& cause) {
    return Error{"cannot re-run " + quote(path.generic_string()) + ": " + cause};
  };
  const auto game = std::ranges::find(games, header.game, &GameDefinition::name);
  if (game == games.end())
    return refused("this program does not have the game " + quote(header.game) + "; use the server that recorded it");
  Result<std::unique_ptr<Simulation>> simulation = Simulation::create(*game, settings_of(header));
  const Result<Bytes> checkpoint = simulation ? recording->checkpoint() : simulation.error();
  if (!checkpoint) return refused(checkpoint.error().message);
  if (set_up == SetUp::as_it_is_now && recording->first_tick() == Tick{} && !header.arranged) {
    const auto edited =
        load_with_edits(**simulation, *checkpoint, std::make_shared<MatchOrigin>(MatchOrigin{*checkpoint}));
    if (!edited) return refused(edited.error().message);
  } else if (const Result<LoadReport> loaded = (*simulation)->load(*checkpoint); !loaded) {
    return refused(loaded.error().message);
  }
  if ((*simulation)->tick() != recording->first_tick()) return refused("its checkpoint is not of its first tick");
  return Rerun(*std::move(recording), *std::move(simulation));
}

Result<Verdict> verify(Rerun& rerun, const RerunProgress& progress) {
  RecordingReader& recording = rerun.recording();
  Simulation& simulation = rerun.simulation();
  FrameCapture capture(simulation.world());
  Verdict verdict;
  const auto differs_at = [&](Tick tick) { verdict.first_tick = verdict.first_tick.value_or(tick); };

  const Result<RecordedStep> start = recording.step(rerun.tick());
  if (!start) return start.error();
  if (start->hash != simulation.hash()) differs_at(rerun.tick());
  // The first frame is not compared: its events were sent before the checkpoint.
  capture.capture(rerun.tick());

  // After a difference in hidden state it goes on, to find the first one that it can name.
  while (rerun.tick() < rerun.final_tick() && !verdict.difference) {
    const Tick tick = rerun.tick() + 1;
    const Result<RecordedStep> step = rerun.next();
    if (!step) return step.error();
    Frame frame;
    try {
      simulation.step(step->input);
      frame = capture.capture(tick);
    } catch (const std::exception& failure) {
      verdict.failure = failure.what();
      verdict.failure_tick = tick;
      if (tick <= recording.last_tick()) differs_at(tick);
      break;
    }
    if (tick > recording.last_tick() || step->hash != simulation.hash()) differs_at(tick);
    if (tick > recording.last_tick()) break;
    const Result<Frame> recorded = recording.frame(tick);
    if (!recorded) return recorded.error();
    verdict.difference = first_difference(*recorded, frame);
    verdict.difference_tick = tick;
    if (verdict.difference) differs_at(tick);
    if (progress) progress(tick);
  }
  return verdict;
}

}  // namespace tickhall::detail
