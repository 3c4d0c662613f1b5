// Splits lines of text into runs, and keeps the runs that were drawn in a texture.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "render/fonts.hpp"
#include "render/gl.hpp"

namespace tickhall::detail {

/// Whole words are kept, not glyphs, so that they are kerned and joined properly. The texture's red is a run's
/// coverage, and its green is that spread into a rim.
class Lettering {
 public:
  /// Larger text is enlarged from this size.
  static constexpr int max_pixels = 192;

  struct Stamp {
    Rect texels;
    /// From the pen, on the baseline, to the top left.
    Vec2 offset;
  };

  explicit Lettering(std::unique_ptr<Fonts> fonts);

  /// Takes any bytes. What is not UTF-8 or in no font becomes U+FFFD, and control characters become spaces.
  /// The runs are in the order in which they stand, from the left.
  std::vector<TextRun> split_runs(std::string_view line, int pixels, bool bold);

  int width(const TextRun& run);

  /// Nothing if the texture is full: draw what uses it, then `clear` and ask again.
  std::optional<Stamp> stamp(const TextRun& run);
  void clear();

  GLuint texture() const { return texture_.name(); }

 private:
  struct RunHash {
    std::size_t operator()(const TextRun& run) const {
      return std::hash<std::string>{}(run.text) + static_cast<std::size_t>(run.face * 1021 + run.pixels);
    }
  };

  struct Shelf {
    int top = 0;
    int height = 0;
    int used = 0;
  };

  std::optional<glm::ivec2> reserve(glm::ivec2 size);

  std::unique_ptr<Fonts> fonts_;
  GlObject texture_{GlObject::Kind::texture};
  std::vector<Shelf> shelves_;
  std::unordered_map<TextRun, int, RunHash> widths_;
  std::unordered_map<TextRun, Stamp, RunHash> stamps_;
};

}  // namespace tickhall::detail
