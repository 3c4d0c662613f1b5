#include "snapshot/pose_codec.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/wide.hpp"
#include "snapshot/pose_model.hpp"

namespace tickhall::detail::codec {
namespace {

/// Three flags for which part is largest, a class and a sign for each lane, and a flag for each whole lane.
static_assert((3 + 2 * 3) * block_rows + 3 <= RangeEncoder::max_steps);

/// A guess at one value, and the classes of what it rests on.
struct Guess {
  Lane value;
  Class travel;
  Class bend;
};

/// The three lanes of a group that the model covers.
struct Forecast {
  std::uint32_t count = 0;
  std::array<std::array<Guess, block_rows>, 3> guesses;
  std::array<std::array<Class, block_rows>, 3> classes;  ///< Of the errors. The decoder fills them in.
};

/// About as far as rounding alone can put a guess from the short baselines out.
Lane rounding_noise(Ratio ratio) { return (3 * ratio + 8192) >> 14; }

/// The long baselines pass on less noise, but lag behind a change of course. So they count only where they agree.
Guess blend(Lane newer, Lane from_short, Lane from_long, Lane noise) {
  const Lane bend = minus(from_short, from_long);
  const bool agree = magnitude(bend) <= 2 * static_cast<std::uint32_t>(noise);
  const Lane value = minus(from_short, agree ? std::clamp(bend, -noise, noise) : 0);
  return {value, class_of(minus(value, newer)), class_of(bend)};
}

/// A group's lanes in one baseline.
class GroupLanes {
 public:
  GroupLanes(const Strip& strip, const Mask& rows) {
    const Selection selection(strip.rows, rows);
    for (std::uint32_t lane = 0; lane < strip.lanes; ++lane) {
      lanes_[lane] = selection.gather(strip.lane(lane), scratch_[lane].data());
    }
  }
  GroupLanes(const GroupLanes&) = delete;
  GroupLanes& operator=(const GroupLanes&) = delete;

  const Lane* operator[](std::uint32_t lane) const { return lanes_[lane]; }
  RotationLanes rotation(std::uint32_t i) const { return {lanes_[0][i], lanes_[1][i], lanes_[2][i], lanes_[3][i]}; }

 private:
  std::array<const Lane*, 4> lanes_{};
  std::array<LaneBuffer, 4> scratch_;
};

void guess_vectors(const PoseGroup& group, Forecast& forecast) {
  const GroupLanes newer(group.newer, group.rows);
  const GroupLanes older(group.older, group.rows);
  const GroupLanes oldest(group.oldest, group.rows);
  const Lane noise = rounding_noise(group.ratio);
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    for (std::uint32_t i = 0; i < forecast.count; ++i) {
      const Lane last = newer[lane][i];
      forecast.guesses[lane][i] = blend(last, extrapolate(last, older[lane][i], group.ratio),
                                        extrapolate(last, oldest[lane][i], group.long_ratio), noise);
    }
  }
}

/// Codes which part of a quaternion is largest, by its place among the guessed parts.
template <class Coder>
std::uint32_t code_largest(Coder& coder, const RotationParts& guess, std::uint32_t bits, std::uint32_t largest) {
  std::array<std::uint32_t, 4> order;
  for (std::uint32_t i = 0; i < 4; ++i) order[i] = std::min(magnitude(guess[i]), 1U << 28) << 2 | i;
  for (const auto& [a, b] : {std::pair{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}}) {
    const std::uint32_t lesser = std::min(order[a], order[b]);
    order[a] = std::max(order[a], order[b]);
    order[b] = lesser;
  }
  const std::uint64_t lead = std::uint64_t{(order[0] >> 2) - (order[1] >> 2)} << 9 >> bits;
  const std::array chances{chance_of_upset(class_of(static_cast<Lane>(std::min<std::uint64_t>(lead, 256)))),
                           certain / 10, certain / 4};
  std::uint32_t place = 0;
  while (place < 3 && coder.flag(chances[place], order[place] % 4 != largest)) ++place;
  return order[place] % 4;
}

/// `largest` is read by the encoder and written by the decoder.
template <class Coder>
void guess_rotations(Coder& coder, const PoseGroup& group, LaneBuffer& largest, Forecast& forecast) {
  const GroupLanes newer(group.newer, group.rows);
  const GroupLanes older(group.older, group.rows);
  const GroupLanes oldest(group.oldest, group.rows);
  const std::uint32_t bits = group.descriptor.leaves[0].field.bits;
  const Lane noise = rounding_noise(group.ratio);
  for (std::uint32_t i = 0; i < forecast.count; ++i) {
    const Turn turn(newer.rotation(i), bits);
    const RotationParts last = turn.parts();
    const RotationParts from_short = turn.continued(older.rotation(i), group.ratio);
    const RotationParts from_long = turn.continued(oldest.rotation(i), group.long_ratio);
    const std::uint32_t skipped = code_largest(coder, from_short, bits, Coder::encodes ? largest[i] : 0);
    largest[i] = static_cast<Lane>(skipped);
    const Lane flip = from_short[skipped] < 0 ? -1 : 0;
    for (std::uint32_t lane = 0; lane < 3; ++lane) {
      const auto part = [&](const RotationParts& of) {
        return minus(of[lane + (lane >= skipped ? 1 : 0)] ^ flip, flip);
      };
      forecast.guesses[lane][i] = blend(part(last), part(from_short), part(from_long), noise);
    }
  }
}

std::int32_t sign_of(std::int32_t value) { return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0); }

/// The lesser of two classes' sizes, negative if their signs differ.
std::int32_t agreement(std::int32_t a, std::int32_t b) { return sign_of(a * b) * std::min(std::abs(a), std::abs(b)); }

/// The class expected of an error from its own row alone, in 64ths.
std::int32_t expected_size(const SizeWeights& weights, const Forecast& forecast, std::uint32_t lane, std::uint32_t i,
                           std::int32_t carried) {
  const auto most = [&](Class Guess::* field) {
    const auto& [x, y, z] = forecast.guesses;
    return std::max({std::abs(x[i].*field), std::abs(y[i].*field), std::abs(z[i].*field)});
  };
  const Guess& guess = forecast.guesses[lane][i];
  return weights.constant + weights.travel * std::abs(guess.travel) + (guess.travel == 0 ? weights.still : 0) +
         weights.most_travel * most(&Guess::travel) + weights.bend * std::abs(guess.bend) +
         weights.most_bend * most(&Guess::bend) + weights.carried * carried +
         (lane > 0 ? weights.first * std::abs(forecast.classes[0][i]) : 0) +
         (lane > 1 ? weights.second * std::abs(forecast.classes[1][i]) : 0);
}

/// `lean` is in 16ths of a class.
std::int32_t odds_of_positive(const SignWeights& weights, const Forecast& forecast, std::uint32_t lane, std::uint32_t i,
                              std::int32_t size, std::int32_t lean) {
  const Guess& guess = forecast.guesses[lane][i];
  std::int32_t along = weights.travel[std::clamp(size - std::abs(guess.travel), -6, 3) + 6];
  for (std::uint32_t earlier = 0; earlier < lane; ++earlier) {
    along += weights.braking * agreement(forecast.classes[earlier][i], forecast.guesses[earlier][i].travel);
  }
  return sign_of(guess.travel) * along + weights.bend * agreement(size, guess.bend) + (weights.lean * lean >> 4);
}

/// Codes that a lane in which nothing has been moving is still exact, as one or two always are in a flat game.
template <class Coder>
bool code_idle_lane(Coder& coder, Forecast& forecast, std::uint32_t lane) {
  const std::span guesses = std::span(forecast.guesses[lane]).first(forecast.count);
  const std::span classes = std::span(forecast.classes[lane]).first(forecast.count);
  if (std::ranges::any_of(guesses, [](const Guess& guess) { return guess.travel != 0 || guess.bend != 0; })) {
    return false;
  }
  const bool idle = Coder::encodes && std::ranges::all_of(classes, [](Class error) { return error == 0; });
  if (!coder.flag(certain / 2, idle)) return false;
  std::ranges::fill(classes, 0);
  return true;
}

template <class Coder>
void code_classes(Coder& coder, const PoseModel& model, const std::uint8_t* carried, Forecast& forecast) {
  for (std::uint32_t lane = 0; lane < 3; ++lane) {
    if (code_idle_lane(coder, forecast, lane)) continue;
    const SizeWeights weights = model.sizes[lane];
    std::int32_t drift = 0;
    std::int32_t lean = 0;
    for (std::uint32_t i = 0; i < forecast.count; ++i) {
      const std::int32_t known = Coder::encodes ? forecast.classes[lane][i] : 0;
      const std::int32_t own = expected_size(weights, forecast, lane, i, carried[i]);
      const std::int32_t expected = std::clamp((own + (weights.drift * drift >> 6) + 32) >> 6, 0, model.contexts - 1);
      const std::int32_t travel = std::min(std::abs(forecast.guesses[lane][i].travel), model.contexts - 1);
      auto error = static_cast<std::int32_t>(coder.symbol(model.shares[expected][travel], std::abs(known)));
      drift += (error * 64 - own - drift) >> 2;
      if (error != 0) {
        const std::uint32_t chance = chance_of(odds_of_positive(model.signs, forecast, lane, i, error, lean));
        error *= coder.flag(chance, known > 0) ? 1 : -1;
      }
      lean += (error * 16 - lean + 4) >> 3;
      forecast.classes[lane][i] = static_cast<Class>(error);
    }
  }
}

/// Codes the classes, and leaves their sums in `by_row` for the next component.
template <class Coder>
void code_forecast(Coder& coder, const PoseGroup& group, std::array<std::uint8_t, block_rows>& by_row,
                   Forecast& forecast) {
  std::array<std::uint8_t, block_rows> carried;
  std::uint32_t i = 0;
  group.rows.each([&](std::uint32_t row) { carried[i++] = by_row[row]; });
  code_classes(coder, group.newer.lanes == 4 ? rotation_model() : vector_model(), carried.data(), forecast);
  i = 0;
  group.rows.each([&](std::uint32_t row) {
    by_row[row] = static_cast<std::uint8_t>(std::abs(forecast.classes[0][i]) + std::abs(forecast.classes[1][i]) +
                                            std::abs(forecast.classes[2][i]));
    ++i;
  });
}

/// The bits of a magnitude that its class does not give.
std::uint32_t bits_left_by(std::int32_t size) { return size == last_class ? 32 : std::max(size / 2 - 1, 0); }

std::uint32_t start_of_class(std::int32_t size) {
  return size == last_class ? 0 : size < 2 ? size : (2 + size % 2) << (size / 2 - 1);
}

}  // namespace

bool is_pose(const Descriptor& descriptor) {
  if (descriptor.leaves.size() == 1) return descriptor.leaves[0].field.type == FieldType::quaternion;
  return descriptor.leaves.size() == 3 && descriptor.lanes == 3 &&
         std::ranges::all_of(descriptor.leaves, [](const Leaf& leaf) { return leaf.field.precision > 0; });
}

void PoseCoder::write(BitWriter& out, const PoseGroup& group, const Strip& strip) {
  run_wide([&] {
    const GroupLanes values(strip, group.rows);
    const std::uint32_t first = strip.lanes - 3;
    RangeEncoder coder;
    Forecast forecast;
    forecast.count = group.rows.count();
    if (first == 0) {
      guess_vectors(group, forecast);
    } else {
      LaneBuffer largest;
      std::copy_n(values[0], forecast.count, largest.begin());
      guess_rotations(coder, group, largest, forecast);
    }
    std::array<LaneBuffer, 3> errors;
    for (std::uint32_t lane = 0; lane < 3; ++lane) {
      for (std::uint32_t i = 0; i < forecast.count; ++i) {
        errors[lane][i] = minus(values[first + lane][i], forecast.guesses[lane][i].value);
        forecast.classes[lane][i] = class_of(errors[lane][i]);
      }
    }
    code_forecast(coder, group, carried_, forecast);
    coder.finish(out);

    BitCursor cursor = out.reserve(3 * sizeof(Lane) * forecast.count);
    for (std::uint32_t lane = 0; lane < 3; ++lane) {
      for (std::uint32_t i = 0; i < forecast.count; ++i) {
        const std::uint32_t bits = bits_left_by(std::abs(forecast.classes[lane][i]));
        cursor.put(magnitude(errors[lane][i]) & low_bits(bits), bits);
      }
    }
    out.resume(cursor);
  });
}

void PoseCoder::read(BitReader& in, const PoseGroup& group, Strip& strip) {
  run_wide([&] {
    const Selection selection(strip.rows, group.rows);
    const std::uint32_t first = strip.lanes - 3;
    RangeDecoder coder(in);
    Forecast forecast;
    forecast.count = selection.size();
    LaneBuffer values;
    if (first == 0) {
      guess_vectors(group, forecast);
    } else {
      guess_rotations(coder, group, values, forecast);
      selection.scatter(values.data(), strip.lane(0));
    }
    code_forecast(coder, group, carried_, forecast);
    coder.finish(in);

    for (std::uint32_t lane = 0; lane < 3; ++lane) {
      for (std::uint32_t i = 0; i < forecast.count; ++i) {
        const std::int32_t size = std::abs(forecast.classes[lane][i]);
        const auto error = static_cast<Lane>(start_of_class(size) + in.take(bits_left_by(size)));
        const Lane flip = forecast.classes[lane][i] < 0 ? -1 : 0;
        values[i] = plus(forecast.guesses[lane][i].value, minus(error ^ flip, flip));
      }
      selection.scatter(values.data(), strip.lane(first + lane));
    }
  });
}

}  // namespace tickhall::detail::codec
