// Fits the pose coder's weights to our games, and prints shared/codec/poses/pose_weights.cpp. It starts from even
// chances, so its result does not depend on the weights in use.
#include <algorithm>
#include <cmath>
#include <deque>
#include <future>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/wide.hpp"
#include "capture/capture.hpp"
#include "codec/block_codec.hpp"
#include "codec/poses/forecast.hpp"
#include "frame/frame_data.hpp"
#include "game/simulation.hpp"
#include "games/arena/arena.hpp"
#include "games/cubes/cubes.hpp"
#include "games/runway/runway.hpp"
#include "games/waves/waves.hpp"

namespace tickhall::detail::codec {
namespace {

using Examples = std::vector<Forecast>;

struct Collector final : PoseStudy {
  void note(const PoseGroup& group, const Forecast& forecast) override {
    examples[pose_model_index(group.newer.lanes == 4, group.kind)].push_back(forecast);
  }

  std::array<Examples, pose_models> examples;
};

/// As followers, recordings and plain snapshots have them at 60 and 30 a second, over round trips up to 200 ms.
constexpr std::array<BaselineAges, 9> block_ages{
    {{1, 2, 6}, {1, 2, 6}, {1, 1, 2}, {2, 4, 4}, {4, 2, 6}, {7, 2, 6}, {7, 2, 6}, {8, 4, 4}, {13, 2, 6}}};
constexpr std::array<BaselineAges, 3> list_ages{{{4, 6}, {9, 6}, {14, 12}}};

void write_as_listed(BitWriter& out, const FrameSchema& schema, const Block& block, const BlockBaselines& baselines) {
  Rows rows;
  rows.present = block.rows();
  rows.with_newer = same_entities(block, *baselines.newer, rows.present);
  rows.with_older = same_entities(block, *baselines.older, rows.with_newer);
  rows.one_ratio = false;
  rows.poses_from_two = true;
  rows.ratios.fill(baselines.ratio);
  StripWriter writer(out, schema, rows);
  for (const Ref<Strip>& strip : block.strips()) {
    if (strip->type < schema.size() && is_pose(schema[strip->type]))
      writer.write(strip->type, strip.get(), {baselines.newer->find(strip->type), baselines.older->find(strip->type)});
  }
}

/// Codes every `stride`th tick of a minute's play, for the PoseStudy to see.
void play(const GameDefinition& game, int computer_players, int stride) {
  const std::unique_ptr<Simulation> simulation =
      *Simulation::create(game, {.options = {{"cpu_players", std::to_string(computer_players)}}, .seed = 7});
  FrameCapture capture(simulation->world());
  std::deque<Frame> past;
  BitWriter out;
  for (int tick = 0; tick < 3600; ++tick) {
    simulation->step({});
    past.push_front(capture.capture(simulation->tick()));
    if (past.size() <= 32) continue;
    past.pop_back();
    const FrameData& frame = past.front().data();
    for (std::uint32_t index = 0; tick % stride == 0 && index < past.back().data().block_count; ++index) {
      const Block& block = *frame.blocks()[index];
      if (!block.turning) continue;
      const auto baselines = [&](const BaselineAges& ages) {
        const auto at = [&](std::uint32_t ago) { return past[ago].data().blocks()[index].get(); };
        return BlockBaselines::of(
            ages, {at(ages.age), at(ages.age + ages.spacing), at(ages.age + ages.spacing + ages.reach)});
      };
      const auto turn = static_cast<std::size_t>(tick / stride);
      out.clear();
      write_block(out, *frame.schema, block, Mask::all(), baselines(block_ages[turn % block_ages.size()]),
                  Disclosure::public_only);
      if (turn % 2 == 0) write_as_listed(out, *frame.schema, block, baselines(list_ages[turn % list_ages.size()]));
    }
  }
}

/// Counts the bits that a range code would take.
struct BitCounter {
  static constexpr bool encodes = true;

  std::uint32_t symbol(const Shares& shares, std::uint32_t value) {
    bits += costs[shares.start(value + 1) - shares.start(value)];
    return value;
  }
  bool flag(std::uint32_t chance, bool value) {
    bits += costs[value ? chance : certain - chance];
    return value;
  }

  std::span<const float> costs;  ///< By chance.
  double bits = 0;
};

double bits_for(const PoseWeights& weights, Examples& examples) {
  static const std::vector<float> costs = [] {
    std::vector<float> all(certain + 1);
    for (std::uint32_t chance = 1; chance <= certain; ++chance)
      all[chance] = chance_bits - std::log2(static_cast<float>(chance));
    return all;
  }();
  const PoseModel model(weights);
  return run_wide([&] {
    BitCounter counter{costs};
    for (Forecast& forecast : examples) code_forecast(counter, model, forecast);
    return counter.bits;
  });
}

using FlatWeights = std::array<std::int16_t, sizeof(PoseWeights) / sizeof(std::int16_t)>;
constexpr std::size_t first_factor = offsetof(PoseWeights, factors) / sizeof(std::int16_t);
constexpr std::size_t weights_for_a_lane = sizeof(SizeWeights) / sizeof(std::int16_t);

PoseWeights even_weights() {
  PoseWeights weights{};
  weights.sizes.fill({.bend = 32, .most_bend = 8, .drift = 16});
  ShareFactors& factors = weights.factors;
  for (int index = 0; index < std::ssize(factors.by_expected); ++index)
    factors.by_expected[index] = static_cast<std::int16_t>(std::max(2048 >> std::abs(index - 12) / 2, 1));
  factors.by_travel.fill(1024);
  factors.moving.fill(1024);
  factors.still.fill(1024);
  return weights;
}

/// A factor moves by so many 32nds of itself. A size's weight takes its constant along, so that the mean stays.
FlatWeights nudged(FlatWeights weights, std::size_t index, int step) {
  const auto set = [&](std::size_t at, int value, int least, int most) {
    weights[at] = static_cast<std::int16_t>(std::clamp(value, least, most));
  };
  const int old = weights[index];
  if (index >= first_factor) {
    set(index, old + old * step / 32 + (step < 0 ? -1 : 1), 1, 8191);
  } else if (index >= 3 * weights_for_a_lane) {
    set(index, old + 2 * step, -700, 700);
  } else if (const std::size_t term = index % weights_for_a_lane; term == 0 || term == 2) {
    set(index, old + 4 * step, -900, 900);
  } else {
    set(index, old + step, -100, 100);
    if (term + 1 != weights_for_a_lane) set(index - term, weights[index - term] - 4 * step, -900, 900);
  }
  return weights;
}

/// Moves one weight at a time while that saves bits, in ever smaller steps.
PoseWeights fit(Examples& examples) {
  auto best = std::bit_cast<FlatWeights>(even_weights());
  double least = bits_for(even_weights(), examples);
  const auto improves = [&](std::size_t index, int step) {
    const FlatWeights tried = nudged(best, index, step);
    const double bits = bits_for(std::bit_cast<PoseWeights>(tried), examples);
    if (bits > least - 2) return false;
    best = tried;
    least = bits;
    return true;
  };
  for (const int step : {12, 12, 8, 8, 8, 4, 4, 4, 4, 2, 2, 2, 2, 1, 1}) {
    for (std::size_t index = 0; index < best.size(); ++index) {
      const int way = improves(index, step) ? step : -step;
      while (improves(index, way)) {
      }
    }
  }
  double rows = 0;
  for (const Forecast& forecast : examples) rows += forecast.count;
  fmt::print(stderr, "{} rows: {:.2f} bits each for classes and signs\n", rows, least / rows);
  return std::bit_cast<PoseWeights>(best);
}

template <class Part>
std::string braced(const Part& part) {
  return fmt::format("{{{}}}", fmt::join(std::bit_cast<std::array<std::int16_t, sizeof(Part) / 2>>(part), ", "));
}

void print_weights(const PoseWeights& weights) {
  const auto& [sizes, signs, factors] = weights;
  fmt::print("{{{{{{{}, {}, {}}}}},\n", braced(sizes[0]), braced(sizes[1]), braced(sizes[2]));
  fmt::print("{{{}, {}, {}, {}}},\n", braced(signs.travel), signs.bend, signs.braking, signs.lean);
  fmt::print("{{{}, {}, {}, {}}}}},\n", braced(factors.by_expected), braced(factors.by_travel), braced(factors.moving),
             braced(factors.still));
}

void fit_all() {
  Collector collector;
  PoseStudy::current = &collector;
  // It has so many more bodies that it would drown the others.
  play(cubes::definition, 2, 11);
  play(runway::definition, 8, 2);
  play(waves::definition, 4, 2);
  play(arena::definition, 8, 2);
  PoseStudy::current = nullptr;

  std::vector<std::future<PoseWeights>> fitted;
  fitted.reserve(pose_models);
  for (Examples& examples : collector.examples)
    fitted.push_back(std::async(std::launch::async, fit, std::ref(examples)));
  fmt::print(
      "// Printed by tests/bench/fit_poses.cpp. Recordings depend on these, so other weights need a new format "
      "version.\n"
      "#include \"codec/poses/pose_model.hpp\"\n\nnamespace tickhall::detail::codec {{\n\n"
      "const std::array<PoseWeights, pose_models> pose_weights{{{{\n");
  for (std::future<PoseWeights>& weights : fitted) print_weights(weights.get());
  fmt::print("}}}};\n\n}}  // namespace tickhall::detail::codec\n");
}

}  // namespace
}  // namespace tickhall::detail::codec

int main() { tickhall::detail::codec::fit_all(); }
