// Reads .glb and .gltf files, by the glTF 2.0 specification.
#pragma once

#include "import/art_files.hpp"

namespace tickhall::detail::gltf {

Imported read_model(ArtFiles& files, const ModelOptions& options, std::optional<float> height);
Imported read_level(ArtFiles& files, const LevelTerms& terms);

}  // namespace tickhall::detail::gltf
