// Anti-aliased 2D drawing for the HUD and the client's own screens. Units are points, from the top left.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <tickhall/error.hpp>
#include <tickhall/presentation.hpp>

#include "render/geometry.hpp"
#include "render/local_controls.hpp"

namespace tickhall::detail {

struct BoxStyle {
  Colour fill{0, 0, 0, 0};
  float radius = 0;
  Colour border{0, 0, 0, 0};
  float border_width = 0;
  /// Points over which the edge fades, for shadows and glows.
  float blur = 0;
};

struct TextStyle {
  float size = 20;
  Colour colour{255, 255, 255, 255};
  bool bold = false;
  /// Which end of the text is at the given x.
  Align align = Align::left;
  /// A dark rim, for text that has no panel behind it.
  bool outlined = false;
  /// Draws [A], [LB], [START] and the like as signs. Leave it off for what users typed.
  bool buttons = false;
  /// Longer text is cut and ends in an ellipsis. 0 is no limit.
  float max_width = 0;
};

/// Collects what is drawn and sends it to GL in one call. Needs a current context for all its life.
class Canvas {
 public:
  /// A line of text is this many times its size high.
  static constexpr float line_height = 1.25F;

  /// Fails if the system has no font.
  static Result<std::unique_ptr<Canvas>> create();
  ~Canvas();

  /// Starts drawing over the window. Points are scaled so that it measures at least 960 by 720 of them.
  void begin(PixelSize window);
  void end();

  /// The window in points, and the pixels to a point.
  Vec2 size() const;
  float scale() const;

  void box(Rect area, const BoxStyle& style);
  void line(Vec2 from, Vec2 to, float width, Colour colour);
  void circle(Vec2 centre, float radius, Colour colour);
  void triangle(Vec2 a, Vec2 b, Vec2 c, Colour colour);

  /// The share `fill` of a ring, clockwise from the top. `radius` is the outer one.
  void ring(Vec2 centre, float radius, float width, float fill, Colour colour);

  /// A part of a GL texture with premultiplied alpha, given in texels.
  void image(Rect area, unsigned texture, Rect texels, Colour colour);

  /// Draws one line of any bytes, with its top at `at.y`, and returns its width.
  float text(Vec2 at, std::string_view text, const TextStyle& style = {});
  float measure(std::string_view text, const TextStyle& style = {});

  /// Breaks one line into parts of at most `width`: at spaces, and inside a word that is wider by itself.
  std::vector<std::string_view> wrap(std::string_view text, const TextStyle& style, float width);

  /// What marks are drawn as from now until the next `begin`, after which they are a pad's. It must last that long.
  void use_signs(const ButtonSigns& signs);

  /// Limits what is drawn next to `area`, or lifts the limit.
  void clip(std::optional<Rect> area);

  /// Scales what is drawn next about `centre` and multiplies its colours. Without arguments it is undone.
  void transform(Vec2 centre = {0, 0}, Vec2 zoom = {1, 1}, Colour tint = {255, 255, 255, 255});

  /// Since `begin`.
  int draw_calls() const;

 private:
  struct State;
  explicit Canvas(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
