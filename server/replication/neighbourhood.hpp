// Finds the entities near any viewer in one pass over the world, so that each client need only sift those.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/crew.hpp"
#include "frame/frame_data.hpp"
#include "replication/wanted.hpp"

namespace tickhall::detail::codec {

/// In the steps to which Position replicates.
struct Sphere {
  std::array<float, 3> centre{};
  float radius = 0;

  bool holds(float x, float y, float z) const {
    x -= centre[0];
    y -= centre[1];
    z -= centre[2];
    return x * x + y * y + z * z <= radius * radius;
  }
};

class Neighbourhood {
 public:
  void gather(const FrameData& frame, std::optional<TypeIndex> position, std::span<const Sphere> spheres, Crew& crew);

  /// Sets `wanted` to those within any of these spheres, which were among the gathered ones, and those that are seen
  /// at any distance, in rising order.
  void sift(std::span<const Sphere> spheres, std::vector<Wanted>& wanted) const;

 private:
  /// Space is cut into cubes. The grid repeats after this many on x and y, and on z.
  static constexpr std::uint32_t grid_size = 64;
  static constexpr std::uint32_t grid_depth = 16;

  /// What was found in one stretch of blocks. Aligned so that two threads do not write to one cache line.
  struct alignas(64) Stretch {
    std::size_t count = 0;  ///< Of the next three, which may be longer.
    std::vector<std::uint32_t> slots;
    std::vector<Tick> rest_changed_at;
    std::array<std::vector<Lane>, 3> axes;
    std::vector<std::uint32_t> everywhere;
  };

  void mark_cells(std::span<const Sphere> spheres);
  void gather_stretch(const FrameData& frame, std::optional<TypeIndex> position, std::size_t index);
  void gather_block(Stretch& stretch, std::uint32_t first_slot, const Block& block, const Strip& positions) const;

  std::uint32_t cell_shift_ = 0;
  std::vector<std::uint8_t> cells_;  ///< 1 for each cube that a sphere touches.
  std::vector<std::uint32_t> marked_cells_;
  std::vector<Stretch> stretches_;
};

}  // namespace tickhall::detail::codec
