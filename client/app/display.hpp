// The window and its OpenGL context, or their stand-ins where there is no display.
#pragma once

#include <memory>
#include <string>

#include <SDL_video.h>

#include "base/clock.hpp"
#include "render/renderer.hpp"

namespace tickhall::detail {

class Display {
 public:
  /// `size` is in the desktop's units, of which each may be several pixels.
  static Result<std::unique_ptr<Display>> open(PixelSize size, bool offscreen);
  ~Display();
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;

  /// Each of these does nothing if it is already so, and may be called every frame.
  void set_title(const std::string& title);
  void set_full_screen(bool full);
  void set_quality(Quality quality);
  static void set_typing(bool typing);
  static void show_pointer(bool shown);
  static void capture_mouse(bool captured);
  /// In a box of its own, for a player who has no console to read it in. It returns once that is closed.
  static void show_failure(const std::string& message);

  PixelSize pixels() const;
  /// Pixels to one of the units in which the mouse moves.
  float density() const;
  bool minimised() const;
  Duration refresh_interval() const;

  Renderer& renderer() { return *renderer_; }
  void swap();
  /// Makes all that the graphics driver held anew: at first, and after it has lost that.
  Status renew_renderer();

 private:
  Display() = default;

  SDL_Window* window_ = nullptr;
  SDL_GLContext context_ = nullptr;
  std::unique_ptr<Renderer> renderer_;
  bool full_screen_ = false;
  Quality quality_ = Quality::automatic;
};

}  // namespace tickhall::detail
