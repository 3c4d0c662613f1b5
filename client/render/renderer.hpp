// Draws a Stage with OpenGL 3.3 or WebGL 2.
//
//   stage.advance(world, showing);         every frame
//   renderer.draw(stage, world);           the views and the game's HUD
//   canvas.begin(window); ...; canvas.end();
//   save_png(path, renderer.screenshot(window)), or swap buffers
#pragma once

#include <memory>

#include <tickhall/error.hpp>

#include "render/canvas.hpp"
#include "render/picture.hpp"
#include "render/stage.hpp"

namespace tickhall::detail {

/// `fast` has no multisampling, coarser shapes and shadows, and enlarges 3D views from about 960 by 540 pixels.
/// `automatic` is `fast` on a software renderer and else `best`.
enum class Quality : std::uint8_t { automatic, fast, best };

/// Needs a current OpenGL 3.3 core context for all its life. The window needs no depth buffer or multisampling.
class Renderer {
 public:
  static Result<std::unique_ptr<Renderer>> create(Quality quality = Quality::automatic);
  ~Renderer();

  void set_quality(Quality quality);

  /// Fills the window with the stage as last advanced, and the game's HUD.
  void draw(Stage& stage, const World& world);

  /// Fills the window with one colour, for screens without a world.
  void clear(PixelSize window, Colour colour);

  Canvas& canvas();

  /// What has been drawn since the buffers were last swapped.
  Picture screenshot(PixelSize window) const;

  /// Of the last `draw`.
  int draw_calls() const;

  /// The GL objects that all renderers and canvases of the process hold now.
  static int gl_objects();

 private:
  struct State;
  explicit Renderer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace tickhall::detail
