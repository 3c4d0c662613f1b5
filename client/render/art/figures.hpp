// Poses the loaded models that are animated. A clip's pose follows from the tick alone; only a Gait has a memory.
#pragma once

#include <unordered_map>

#include <tickhall/art.hpp>
#include <tickhall/character_data.hpp>

#include "art/pose.hpp"
#include "render/look.hpp"

namespace tickhall::detail {

bool is_animated(const World& world, Entity entity);

class Figures {
 public:
  /// Call it once a frame. It watches how each entity with a Gait moves.
  void advance(const World& world, float seconds);
  void cut() { figures_.clear(); }

  /// Each node in the model's space. They last until the next `advance`.
  std::span<const glm::mat4> places(const World& world, Entity entity, const art::Model& model,
                                    const ShownMoment& moment);

 private:
  /// The clips of a Gait.
  enum Step : std::uint8_t { idle, run, walk, back, left, right, jump, fall, steps };

  struct Stride {
    std::optional<Vec3> last_position;
    /// What `last_position` is relative to.
    Entity carrier;
    std::optional<Vec3> velocity;
    float seconds_in_air = 0;
    std::array<float, steps> weights{1};

    void watch(const World& world, Entity entity, const Stance& place, float seconds);
    Step choose(const Gait& gait, const Stance& place, const Posture* posture) const;
  };

  struct Figure {
    Stride stride;
    std::vector<glm::mat4> places;
    std::uint64_t posed_in = 0;
    std::uint64_t seen_in = 0;
  };

  static AssetId clip_of(const Gait& gait, Step step);
  void mix_in(const art::Model& model, std::size_t clip, double seconds, float share, std::size_t branch = 0);
  void play_gait(const art::Model& model, const Gait& gait, const Stride& stride, double seconds);
  void play_layer(const art::Model& model, const FormerClip& now, const FormerClip& before, float fade,
                  std::size_t branch, const ShownMoment& moment);

  std::unordered_map<std::uint64_t, Figure> figures_;
  std::uint64_t round_ = 1;
  std::size_t nodes_posed_ = 0;
  art::Pose pose_;
  art::Pose other_;
};

}  // namespace tickhall::detail
