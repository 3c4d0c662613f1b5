#include "app/display.hpp"

#include <algorithm>

#include <SDL.h>
#include <fmt/format.h>

namespace tickhall::detail {
namespace {

Error display_error(bool offscreen, std::string_view cause) {
  return {offscreen ? fmt::format("cannot draw without a display: {}; install libegl1 and libgl1-mesa-dri", cause)
                    : fmt::format("cannot open a window with OpenGL 3.3: {}; --headless needs none", cause)};
}

/// With no desktop SDL falls back to a driver that shows nothing, and the client would seem to hang.
bool fell_back_to_nothing() {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  return (driver == "offscreen" || driver == "dummy") && SDL_GetHint(SDL_HINT_VIDEODRIVER) == nullptr;
}

/// Where Wayland cannot work, its library would say so on stderr before any message of ours.
void rule_out_absent_wayland() {
  const bool absent = SDL_getenv("XDG_RUNTIME_DIR") == nullptr && SDL_getenv("WAYLAND_DISPLAY") == nullptr;
  if (absent && SDL_GetPlatform() == std::string_view("Linux")) SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,kmsdrm");
}

}  // namespace

Result<std::unique_ptr<Display>> Display::open(PixelSize size, bool offscreen) {
  rule_out_absent_wayland();
  // Windows always has a desktop, and no OpenGL without one, so there a hidden window stands in.
  const bool hidden = offscreen && SDL_GetPlatform() == std::string_view("Windows");
  if (offscreen && !hidden) SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
  if (!offscreen) SDL_SetHint(SDL_HINT_WINDOWS_DPI_SCALING, "1");
  offscreen = offscreen && !hidden;
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
    return display_error(offscreen,
                         offscreen ? SDL_GetError() : fmt::format("there is no display ({})", SDL_GetError()));
  std::unique_ptr<Display> display(new Display);
  if (fell_back_to_nothing()) return display_error(offscreen, "there is no display");

  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  const bool webgl = SDL_GetPlatform() == std::string_view("Emscripten");
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, webgl ? 0 : 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, webgl ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
  for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
    SDL_GL_SetAttribute(channel, 8);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  const Uint32 manner = hidden ? SDL_WINDOW_HIDDEN : offscreen ? 0 : SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
  display->window_ = SDL_CreateWindow("Tickhall", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width,
                                      size.height, SDL_WINDOW_OPENGL | manner);
  if (display->window_ != nullptr) display->context_ = SDL_GL_CreateContext(display->window_);
  if (display->context_ == nullptr) return display_error(offscreen, SDL_GetError());
  SDL_SetWindowMinimumSize(display->window_, 160, 120);
  // Adaptive sync, where there is any, tears a late frame rather than halving the frame rate.
  if (!webgl && SDL_GL_SetSwapInterval(-1) != 0) SDL_GL_SetSwapInterval(1);

  if (const Status made = display->renew_renderer(); !made) return made.error();
  return display;
}

Status Display::renew_renderer() {
  Result<std::unique_ptr<Renderer>> renderer = Renderer::create(quality_);
  if (!renderer) return renderer.error();
  renderer_ = std::move(*renderer);
  return {};
}

Display::~Display() {
  renderer_.reset();
  if (context_ != nullptr) SDL_GL_DeleteContext(context_);
  if (window_ != nullptr) SDL_DestroyWindow(window_);
  SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

void Display::set_title(const std::string& title) {
  if (title != SDL_GetWindowTitle(window_)) SDL_SetWindowTitle(window_, title.c_str());
}

void Display::set_full_screen(bool full) {
  if (std::exchange(full_screen_, full) != full)
    SDL_SetWindowFullscreen(window_, full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void Display::set_quality(Quality quality) {
  if (std::exchange(quality_, quality) != quality) renderer_->set_quality(quality);
}

void Display::set_typing(bool typing) {
  // Left on during play, an input method would swallow the keys.
  if (typing == (SDL_IsTextInputActive() == SDL_TRUE)) return;
  typing ? SDL_StartTextInput() : SDL_StopTextInput();
}

void Display::show_failure(const std::string& message) {
  SDL_ShowSimpleMessageBox(SDL_MESSAGEBOX_ERROR, "Tickhall", message.c_str(), nullptr);
}

void Display::show_pointer(bool shown) { SDL_ShowCursor(shown ? SDL_ENABLE : SDL_DISABLE); }

void Display::capture_mouse(bool captured) {
  if (captured != (SDL_GetRelativeMouseMode() == SDL_TRUE)) SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
}

PixelSize Display::pixels() const {
  PixelSize size;
  SDL_GL_GetDrawableSize(window_, &size.width, &size.height);
  return {std::max(size.width, 1), std::max(size.height, 1)};
}

float Display::density() const {
  int width = 0;
  SDL_GetWindowSize(window_, &width, nullptr);
  return static_cast<float>(pixels().width) / static_cast<float>(std::max(width, 1));
}

bool Display::minimised() const { return (SDL_GetWindowFlags(window_) & SDL_WINDOW_MINIMIZED) != 0; }

Duration Display::refresh_interval() const {
  SDL_DisplayMode mode{};
  SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window_), &mode);
  return Duration(std::chrono::seconds(1)) / std::max(mode.refresh_rate, 60);
}

void Display::swap() { SDL_GL_SwapWindow(window_); }

}  // namespace tickhall::detail
