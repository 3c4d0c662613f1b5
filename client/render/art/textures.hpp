// A game's loaded pictures as textures. Each is decoded when it is first drawn.
#pragma once

#include "assets/pack.hpp"
#include "render/gl.hpp"

namespace tickhall::detail {

class Textures {
 public:
  /// `fine` is as for WorldPass.
  explicit Textures(bool fine) : fine_(fine) {}

  /// `colour` and `data` have mipmaps. `tiles` has none, which would bleed, and is premultiplied.
  enum class Use : std::uint8_t { colour, data, tiles };

  /// Binds it to `unit`, which it leaves active, and returns the picture's size. One that is missing or damaged is
  /// magenta. Unless the alpha of `clear` is 0, pixels of that colour are clear.
  Vec2 bind(int unit, const AssetPack& assets, const Digest& picture, Use use, Colour clear = {0, 0, 0, 0});
  void clear() { textures_.clear(); }

 private:
  struct Texture {
    GlObject object{GlObject::Kind::texture};
    Vec2 size{1};
  };

  bool fine_;
  std::map<std::tuple<Digest, Use, std::uint32_t>, Texture> textures_;
};

}  // namespace tickhall::detail
