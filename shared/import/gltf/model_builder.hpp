// Makes one of our models from some of a glTF file's nodes, with only the meshes, materials and clips that they use.
#pragma once

#include "import/gltf/file.hpp"

namespace tickhall::detail::gltf {

class ModelBuilder {
 public:
  /// Nodes that are `apart` are left out, with all below them. Both must outlive the builder.
  ModelBuilder(File& file, const ModelOptions& options, const std::set<int>& apart)
      : file_(file), options_(options), apart_(apart) {}

  /// Adds the node and all below it. With `centred`, it lies at the model's origin, unturned and unscaled.
  void add_tree(int node, bool centred = false);
  /// Its root is left for the caller to set.
  art::Model finish() &&;

 private:
  // model_builder.cpp
  int add_node(int parent, const art::Transform& rest, std::string_view name);
  void add_branch(int node, int parent, const art::Transform& rest);
  void add_pieces(int node);
  int add_skin(int index);
  void add_clip(std::size_t index);
  void add_channel(const tinygltf::AnimationSampler& sampler, art::Channel channel, art::NodeClip& clip);

  // surface.cpp
  /// None for points and lines.
  int add_surface(const tinygltf::Primitive& primitive, const std::string& mesh);

  // material.cpp
  std::uint32_t add_material(int index);
  art::Texture texture_of(const Json& use);

  File& file_;
  const ModelOptions& options_;
  const std::set<int>& apart_;
  art::Model model_{.nodes = {{}}, .node_names = {""}};
  /// From the file's indices to the model's.
  std::map<int, int> nodes_;
  std::map<int, int> skins_;
  std::map<int, std::uint32_t> materials_;
  std::map<const tinygltf::Primitive*, int> surfaces_;
};

}  // namespace tickhall::detail::gltf
