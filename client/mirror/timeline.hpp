// Plays updates back as their ticks are reached: one timeline for each block, and one for each listed entity.
#pragma once

#include <vector>

#include "mirror/blend.hpp"
#include "mirror/world_writer.hpp"
#include "replica/scene.hpp"

namespace tickhall::detail::codec {

/// What timelines play into. `scene` is the world as of the moment shown, and the writer's world follows it.
struct Playback {
  Scene& scene;
  Pool& pool;
  WorldWriter& writer;
  double max_extrapolation;
};

class BlockTimeline {
 public:
  void add(BlockUpdate update);
  std::size_t size() const { return pending_.size(); }

  /// Applies the updates up to `now`.
  void advance(const Playback& playback, double now);
  /// Whether an update that has not been played yet holds that entity.
  bool will_bring(Entity entity) const;
  void blend(const Playback& playback, std::uint32_t block, double now);
  std::optional<Blend> last_blend(std::uint32_t slot) const;

  /// For when the scene has dropped its blocks.
  void forget_past();

 private:
  void play(const Playback& playback, const BlockUpdate& update);

  std::vector<BlockUpdate> pending_;  ///< In order of tick.
  Ref<Block> previous_;               ///< Each row as it was before its last update: for extrapolating.
  RowTicks previous_ticks_;
  Mask stale_;  ///< Rows whose blended fields in the world may differ from the scene's.
  std::vector<std::pair<Mask, Blend>> blends_;
};

/// Under a budget an entity's updates can be seconds apart. It is then shown that much later than the rest, so that
/// it glides between them and does not jump.
class EntityTimeline {
 public:
  explicit EntityTimeline(std::uint32_t slot) : slot_(slot) {}

  std::uint32_t slot() const { return slot_; }
  std::size_t size() const { return samples_.size(); }
  bool finished() const { return samples_.empty(); }

  /// `now` is the moment last shown.
  void add(ListUpdate update, double now, double max_extrapolation);
  void advance(const Playback& playback, double now);
  /// Whether an update that has not been played yet holds that entity.
  bool will_bring(Entity entity) const;
  void blend(const Playback& playback, double now, double elapsed);
  const std::optional<Blend>& last_blend() const { return blend_; }

 private:
  void play(const Playback& playback);

  std::uint32_t slot_;
  std::uint32_t played_ = 0;  ///< The first samples have been applied. They are values of one unbroken motion.
  std::vector<ListUpdate> samples_;
  std::optional<Blend> blend_;
  double playhead_ = 0;
  double lag_ = 0;
  double last_wait_ = -1;  ///< How long the sample before the newest was overdue.
};

}  // namespace tickhall::detail::codec
