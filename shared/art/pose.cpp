#include "art/pose.hpp"

namespace tickhall::detail::art {
namespace {

Quat turn_of(glm::vec4 xyzw) { return {xyzw.w, xyzw.x, xyzw.y, xyzw.z}; }

/// The shorter way round. Between near rotations, a straight line is as good as an arc and far cheaper.
Quat turn_between(Quat from, Quat to, float share) {
  const float cosine = glm::dot(from, to);
  if (std::abs(cosine) < 0.99F) return glm::normalize(glm::slerp(from, to, share));
  return glm::normalize(from * (1 - share) + to * std::copysign(share, cosine));
}

glm::vec4 sample_channel(const Channel& channel, const float* times, const glm::vec4* values, float seconds) {
  const bool cubic = channel.interpolation == Interpolation::cubic;
  const auto value = [&](std::size_t key) { return values[cubic ? 3 * key + 1 : key]; };
  const std::size_t next = std::upper_bound(times, times + channel.keys, seconds) - times;
  if (next == 0) return value(0);
  const std::size_t last = next - 1;
  if (next == channel.keys || channel.interpolation == Interpolation::step) return value(last);

  const float gap = times[next] - times[last];
  const float share = (seconds - times[last]) / gap;
  if (cubic) {
    const float rest = 1 - share;
    return glm::mix(value(last), value(next), share * share * (3 - 2 * share)) +
           (values[3 * last + 2] * rest - values[3 * next] * share) * (gap * share * rest);
  }
  if (channel.path != Moves::rotation) return glm::mix(value(last), value(next), share);
  const Quat turn = turn_between(turn_of(value(last)), turn_of(value(next)), share);
  return {turn.x, turn.y, turn.z, turn.w};
}

}  // namespace

void set_to_rest(const Model& model, Pose& pose) {
  pose.resize(model.nodes.size());
  std::ranges::transform(model.nodes, pose.begin(), &Node::rest);
}

void sample_clip(const Model& model, std::size_t clip, float seconds, Pose& pose) {
  const std::size_t first = model.first_channels[clip];
  for (std::size_t index = first; index < first + model.clips[clip].channels; ++index) {
    const Channel& channel = model.channels[index];
    const auto [first_time, first_value] = model.channel_places[index];
    const glm::vec4 value = sample_channel(channel, &model.times[first_time], &model.values[first_value], seconds);
    Transform& node = pose[channel.node];
    if (channel.path == Moves::rotation) {
      node.rotation = glm::normalize(turn_of(value));
    } else {
      (channel.path == Moves::position ? node.position : node.scale) = value;
    }
  }
}

void blend_poses(const Model& model, Pose& pose, const Pose& other, float share, std::size_t branch) {
  // A branch ends at the first node whose parent lies before it.
  for (std::size_t node = branch;
       node < pose.size() && (node == branch || model.nodes[node].parent >= static_cast<int>(branch)); ++node) {
    Transform& own = pose[node];
    own = {glm::mix(own.position, other[node].position, share), turn_between(own.rotation, other[node].rotation, share),
           glm::mix(own.scale, other[node].scale, share)};
  }
}

void place_nodes(const Model& model, const Pose& pose, std::span<glm::mat4> places) {
  places[0] = pose[0].matrix();
  for (std::size_t node = 1; node < pose.size(); ++node)
    places[node] = places[model.nodes[node].parent] * pose[node].matrix();
}

Vec3 place_vertex(const Model& model, const Piece& piece, const Vertex& vertex, std::span<const glm::mat4> places) {
  const glm::vec4 point(vertex.position, 1);
  if (piece.skin == none) return places[piece.node] * point;
  Vec3 sum(0);
  for (std::size_t slot = 0; slot < vertex.joints.size(); ++slot) {
    const Joint& joint = model.joints[model.first_joints[piece.skin] + vertex.joints[slot]];
    sum += Vec3(places[joint.node] * (joint.inverse_bind * point)) * (static_cast<float>(vertex.weights[slot]) / 65535);
  }
  return sum;
}

}  // namespace tickhall::detail::art
