// Codes places and orientations. Among colliding bodies, neighbouring rows err by nothing or by hundreds of steps, so
// each error gets a code of its own, which both sides choose from what they already know.
#pragma once

#include <array>
#include <cstdint>

#include "codec/bits.hpp"
#include "codec/poses/lines.hpp"

namespace tickhall::detail::codec {

struct Forecast;

/// Is shown each group that this thread writes, with its errors. It is how the weights are fitted.
struct PoseStudy {
  static inline thread_local PoseStudy* current = nullptr;

  virtual ~PoseStudy() = default;
  virtual void note(const PoseGroup& group, const Forecast& forecast) = 0;
};

/// One serves the components of a block in turn: a body that was knocked off its path has been set spinning too.
class PoseCoder {
 public:
  void write_vectors(BitWriter& out, const PoseGroup& group, const Lines& lines, const GroupLanes& values);
  /// A curve is not looked for among bodies that are likely to be `colliding`.
  void write_rotations(BitWriter& out, const PoseGroup& group, const Strip& strip, bool colliding);
  void read(BitReader& in, const PoseGroup& group, Strip& strip);
  /// Takes note of places that were coded in a curve.
  void carry(const PoseGroup& group, const LaneTriple& errors);

 private:
  void write_errors(BitWriter& out, RangeEncoder& coder, const PoseGroup& group, const Lines& lines, Curve curve,
                    const GroupLanes& values);
  template <class Coder>
  void code_classes(Coder& coder, const PoseGroup& group, Forecast& forecast);

  std::array<std::uint8_t, block_rows> carried_{};  ///< By row: the sum of the classes of its last three errors.
};

}  // namespace tickhall::detail::codec
