// A glTF file as tinygltf has read it, with every index in range and its nodes known to form trees.
#pragma once

#include <tiny_gltf.h>

#include "import/art_files.hpp"

namespace tickhall::detail::gltf {

/// An accessor's elements, each of `width` numbers. Integers that are normalised run up to 1.
struct Numbers {
  std::size_t width = 0;
  std::vector<double> values;

  std::size_t size() const { return width == 0 ? 0 : values.size() / width; }
  /// What an element lacks is taken from `otherwise`.
  glm::vec4 at(std::size_t index, glm::vec4 otherwise = glm::vec4(0)) const {
    for (int part = 0; part < std::min(static_cast<int>(width), 4); ++part)
      otherwise[part] = static_cast<float>(std::clamp(values[index * width + part], -1e30, 1e30));
    return otherwise;
  }
};

class File {
 public:
  /// Pictures are added to `imported` as they are wanted.
  File(ArtFiles& files, Imported& imported);

  const tinygltf::Model& model() const { return model_; }
  /// The file as JSON, which is the easier form of extras and extensions.
  const Json& root() const { return json_; }
  const Json& item(const std::string& list, int index) const { return json_.at(list).at(index); }

  /// Those of its default scene.
  const std::vector<int>& roots() const { return roots_; }
  art::Transform transform_of(int node) const;
  std::map<std::string, std::string> properties_of(int node) const;

  Numbers numbers(int accessor);
  Digest picture(int image);

 private:
  void parse(ByteView bytes, bool binary);
  void find_roots();
  ByteView view(int index) const;

  ArtFiles& files_;
  Imported& imported_;
  Json json_;
  tinygltf::Model model_;
  std::vector<int> roots_;
  std::map<int, Bytes> image_files_;
  std::map<int, Digest> pictures_;
  std::size_t numbers_read_ = 0;
};

}  // namespace tickhall::detail::gltf
