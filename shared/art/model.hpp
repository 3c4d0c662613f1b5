// A model from a glTF file, as flat lists. Each surface, skin, clip and channel owns the next so many items of the
// lists below it, so nothing is shared and all work is bounded by the model's size.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <tickhall/error.hpp>
#include <tickhall/fields.hpp>

#include "art/numbers.hpp"
#include "parcels/parcel.hpp"

namespace tickhall::detail::art {

inline constexpr std::size_t max_nodes = 65535;
/// Also of its joints, its materials and its clips.
inline constexpr std::size_t max_pieces = 65535;
/// As drawn, counting each use of a surface.
inline constexpr std::size_t max_triangles = 4'000'000;
inline constexpr std::size_t max_part_name = 128;
inline constexpr int none = -1;

struct Vertex {
  Vec3 position{0};
  /// Zero where the file has none: the triangle is then flat.
  Vec3 normal{0};
  std::array<Vec2, 2> uv{};
  /// Linear. As for weights, 65535 is 1.
  std::array<std::uint16_t, 4> colour{65535, 65535, 65535, 65535};
  std::array<std::uint16_t, 4> joints{};
  std::array<std::uint16_t, 4> weights{};
};

struct Transform {
  Vec3 position{0};
  Quat rotation{1, 0, 0, 0};
  Vec3 scale{1};

  glm::mat4 matrix() const;
  /// Shear is lost.
  static Transform of(const glm::mat4& matrix);
};

/// Nodes are listed depth first. The first is the root of all, and holds what the game chose when it loaded the file.
struct Node {
  std::int32_t parent = none;
  Transform rest;
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

struct Texture {
  std::int32_t picture = none;
  std::uint8_t uv_set = 0;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  std::uint8_t smooth = 1;
  glm::mat3x2 transform{1};
};

enum class Alpha : std::uint8_t { opaque, mask, blend };
enum TextureUse : std::uint8_t { colour_map, metal_map, normal_map, emissive_map, texture_uses };

/// As in glTF. Its flags are bytes, since they come from outside.
struct Material {
  glm::vec4 colour{1};
  Vec3 emissive{0};
  float metallic = 0;
  float roughness = 1;
  float normal_scale = 1;
  float cutoff = 0.5F;
  Alpha alpha = Alpha::opaque;
  std::uint8_t double_sided = 0;
  std::uint8_t unlit = 0;
  /// It takes the colour of the Model component.
  std::uint8_t painted = 0;
  std::array<Texture, texture_uses> textures;
};

/// Triangles of one material. Its indices count from the model's first vertex.
struct Surface {
  std::uint32_t vertices = 0;
  std::uint32_t indices = 0;
  std::uint32_t material = 0;
};

/// A surface on a node. With a skin, it follows that skin's joints instead.
struct Piece {
  std::uint32_t node = 0;
  std::uint32_t surface = 0;
  std::int32_t skin = none;
};

struct Joint {
  std::uint32_t node = 0;
  glm::mat4 inverse_bind{1};
};

enum class Moves : std::uint8_t { position, rotation, scale };
/// `cubic` has three values for each key: the tangent in, the value, and the tangent out.
enum class Interpolation : std::uint8_t { step, linear, cubic };

struct Channel {
  std::uint16_t node = 0;
  Moves path = Moves::position;
  Interpolation interpolation = Interpolation::linear;
  std::uint32_t keys = 0;
};

struct NodeClip {
  std::uint32_t channels = 0;
  float seconds = 0;
};

struct Model {
  std::vector<Digest> pictures;
  std::vector<Material> materials;
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<Surface> surfaces;
  std::vector<Node> nodes;
  std::vector<std::string> node_names;
  std::vector<Piece> pieces;
  std::vector<std::uint32_t> skins;  ///< The number of joints in each.
  std::vector<Joint> joints;
  std::vector<NodeClip> clips;
  std::vector<std::string> clip_names;
  std::vector<Channel> channels;
  std::vector<float> times;
  std::vector<glm::vec4> values;

  /// Checks all of the above, and works out the rest. Nothing else may be called unless this has passed.
  Status complete();

  std::optional<std::size_t> find_clip(AssetId name) const;
  std::optional<std::size_t> find_node(AssetId name) const;

  struct SurfacePlace {
    std::uint32_t first_vertex = 0;
    std::uint32_t first_index = 0;
    std::uint32_t joints_needed = 0;
    Bounds bounds;
  };
  struct ChannelPlace {
    std::uint32_t first_time = 0;
    std::uint32_t first_value = 0;
  };
  std::vector<SurfacePlace> surface_places;
  std::vector<ChannelPlace> channel_places;
  std::vector<std::uint32_t> first_joints;
  std::vector<std::uint32_t> first_channels;
  std::vector<AssetId> node_ids;
  std::vector<AssetId> clip_ids;
  /// Each node in the model's space, when no clip plays.
  std::vector<glm::mat4> at_rest;
};

}  // namespace tickhall::detail::art
