// The chances of each error in a group of poses. One description serves the encoder, the decoder and the fitter.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <span>

#include "codec/poses/lines.hpp"

namespace tickhall::detail::codec {

using ClassBuffer = std::array<Class, block_rows>;

/// The three lanes of a group that the model covers. All that needs no earlier row is worked out a lane at a time, in
/// loops that vectorise.
struct Forecast {
  std::uint32_t count = 0;
  std::array<ClassBuffer, 3> travels;
  std::array<ClassBuffer, 3> bends;
  ClassBuffer carried;                ///< The sum of the row's three errors in the previous pose component.
  std::array<ClassBuffer, 3> errors;  ///< The decoder fills them in.
};

/// The long baselines pass on less rounding noise, but lag behind a change of course. So they count only where they
/// agree with the short ones to within about that noise, unless the encoder has found a curve that does better.
inline void blend(const Lines& lines, const PoseGroup& group, Curve curve, LaneTriple& guesses, Forecast& forecast) {
  const Lane noise = group.oldest != nullptr && curve == Curve{} ? (3 * group.ratios[0] + 8192) >> 14 : 0;
  const std::uint32_t count = forecast.count = lines.count;
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    for (std::uint32_t i = 0; i < count; ++i) {
      const Lane bend = lines.bend[lane][i];
      const Lane agree = magnitude(bend) <= 2 * static_cast<std::uint32_t>(noise) ? -1 : 0;
      const Lane step = minus(within(bend & agree, -noise, noise), along(curve, bend));
      guesses[lane][i] = minus(lines.straight[lane][i], step);
      forecast.travels[lane][i] = class_of(minus(lines.travel[lane][i], step));
      forecast.bends[lane][i] = class_of(bend);
    }
  }
}

inline Class size_of(Class value) { return static_cast<Class>(std::abs(value)); }
inline Class sign_of(Class value) { return static_cast<Class>((value > 0 ? 1 : 0) - (value < 0 ? 1 : 0)); }

/// What each row's own history and earlier lanes say of its error in one lane.
struct Outlook {
  ClassBuffer size;  ///< In 64ths of a class.
  ClassBuffer braking;
  bool moves = false;  ///< Whether any row has a travel or a bend in this lane.
};

inline void look_ahead(const SizeWeights weights, const Forecast& forecast, std::uint32_t lane, Outlook& outlook) {
  const std::uint32_t count = forecast.count;
  const auto most = [](const std::array<ClassBuffer, 3>& lanes, std::uint32_t i) {
    return std::max(std::max(size_of(lanes[0][i]), size_of(lanes[1][i])), size_of(lanes[2][i]));
  };
  Class moves = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Class travel = size_of(forecast.travels[lane][i]);
    const Class bend = size_of(forecast.bends[lane][i]);
    moves = static_cast<Class>(moves | travel | bend);
    outlook.size[i] =
        static_cast<Class>(weights.constant + weights.travel * travel + weights.still * (1 - sign_of(travel)) +
                           weights.most_travel * most(forecast.travels, i) + weights.bend * bend +
                           weights.most_bend * most(forecast.bends, i) + weights.carried * forecast.carried[i]);
    outlook.braking[i] = 0;
  }
  outlook.moves = moves != 0;
  for (std::uint32_t earlier = 0; earlier < lane; ++earlier) {
    const Class weight = earlier == 0 ? weights.first : weights.second;
    for (std::uint32_t i = 0; i < count; ++i) {
      const Class error = forecast.errors[earlier][i];
      const Class travel = forecast.travels[earlier][i];
      const Class lesser = std::min(size_of(error), size_of(travel));
      outlook.size[i] = static_cast<Class>(outlook.size[i] + weight * size_of(error));
      outlook.braking[i] = static_cast<Class>(outlook.braking[i] + ((error ^ travel) < 0 ? -lesser : lesser));
    }
  }
}

/// Codes that a lane in which nothing has been moving is still exact, as one or two always are in a flat game.
template <class Coder>
bool code_idle_lane(Coder& coder, std::span<Class> errors) {
  const bool idle = Coder::encodes && std::ranges::all_of(errors, [](Class error) { return error == 0; });
  if (!coder.flag(certain / 2, idle)) return false;
  std::ranges::fill(errors, 0);
  return true;
}

template <class Coder>
void code_lane(Coder& coder, const PoseModel& model, const Outlook& outlook, std::uint32_t lane, Forecast& forecast) {
  const std::int32_t drift_weight = model.sizes[lane].drift;
  const SignWeights signs = model.signs;
  std::int32_t drift = 0;  // In 64ths of a class.
  std::int32_t bias = 0;   // The same, but slower. Its weight is not fitted: it is there for scenes unlike ours.
  std::int32_t lean = 0;   // In 16ths.
  for (std::uint32_t i = 0, count = forecast.count; i < count; ++i) {
    const Class known = Coder::encodes ? forecast.errors[lane][i] : Class{0};
    const Class travel = forecast.travels[lane][i];
    const std::int32_t expected = (outlook.size[i] + (3 * bias >> 2) + (drift_weight * drift >> 6) + 32) >> 6;
    const Shares& shares =
        model.shares[within(expected, 0, PoseModel::contexts - 1)][within(size_of(travel), 0, PoseModel::contexts - 1)];
    auto error = static_cast<std::int32_t>(coder.symbol(shares, size_of(known)));
    drift += (error * 64 - outlook.size[i] - drift) >> 2;
    bias += (error * 64 - outlook.size[i] - bias + 8) >> 4;
    if (error != 0) {
      const std::int32_t along =
          signs.travel[within(error - size_of(travel), -6, 3) + 6] + signs.braking * outlook.braking[i];
      const std::int32_t bend = within(forecast.bends[lane][i], -error, error);
      const std::int32_t odds = sign_of(travel) * along + signs.bend * bend + (signs.lean * lean >> 4);
      error *= 2 * static_cast<std::int32_t>(coder.flag(chance_of(odds), known > 0)) - 1;
    }
    lean += (error * 16 - lean + 4) >> 3;
    forecast.errors[lane][i] = static_cast<Class>(error);
  }
}

/// Codes the errors' classes and signs.
template <class Coder>
void code_forecast(Coder& coder, const PoseModel& model, Forecast& forecast) {
  Outlook outlook;
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    look_ahead(model.sizes[lane], forecast, lane, outlook);
    if (!outlook.moves && code_idle_lane(coder, std::span(forecast.errors[lane]).first(forecast.count))) continue;
    code_lane(coder, model, outlook, lane, forecast);
  }
}

}  // namespace tickhall::detail::codec
