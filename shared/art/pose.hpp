// Where a model's nodes are while its clips play.
#pragma once

#include "art/model.hpp"

namespace tickhall::detail::art {

/// Each node, relative to its parent.
using Pose = std::vector<Transform>;

void set_to_rest(const Model& model, Pose& pose);

/// Sets the nodes that the clip moves. Before its first key and after its last, a channel stands still.
void sample_clip(const Model& model, std::size_t clip, float seconds, Pose& pose);

/// Moves `pose` a share of the way to `other`: all of it, or only `branch` and the nodes below that.
void blend_poses(const Model& model, Pose& pose, const Pose& other, float share, std::size_t branch = 0);

/// Gives each node's place in the model's space.
void place_nodes(const Model& model, const Pose& pose, std::span<glm::mat4> places);

/// Where a vertex of a piece is, with the nodes at `places`.
Vec3 place_vertex(const Model& model, const Piece& piece, const Vertex& vertex, std::span<const glm::mat4> places);

}  // namespace tickhall::detail::art
