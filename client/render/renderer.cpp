#include "render/renderer.hpp"

#include <algorithm>

#include "render/colours.hpp"
#include "render/hud.hpp"
#include "render/world_pass.hpp"

namespace tickhall::detail {
namespace {

bool is_fine(Quality quality) {
  if (quality != Quality::automatic) return quality == Quality::best;
  const std::string_view driver = gl_driver_name();
  return std::ranges::none_of(std::array{"llvmpipe", "softpipe", "SwiftShader", "Software"},
                              [&](const char* name) { return driver.find(name) != std::string_view::npos; });
}

}  // namespace

struct Renderer::State {
  bool fine = false;
  std::unique_ptr<WorldPass> world;
  std::unique_ptr<Canvas> canvas;
  int draw_calls = 0;
};

Result<std::unique_ptr<Renderer>> Renderer::create(Quality quality) {
  if (const Status able = check_gl_version(); !able) return able.error();
  const bool fine = is_fine(quality);
  auto world = WorldPass::create(fine);
  if (!world) return world.error();
  auto canvas = Canvas::create();
  if (!canvas) return canvas.error();
  auto state = std::make_unique<State>(State{fine, *std::move(world), *std::move(canvas)});
  return std::unique_ptr<Renderer>(new Renderer(std::move(state)));
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::~Renderer() = default;

void Renderer::set_quality(Quality quality) {
  const bool fine = is_fine(quality);
  if (fine == state_->fine) return;
  // A driver that refuses the other quality's shaders keeps the one that works.
  if (auto world = WorldPass::create(fine)) {
    state_->world = *std::move(world);
    state_->fine = fine;
  }
}

void Renderer::draw(Stage& stage, const World& world) {
  const Scene& scene = stage.compose(world);
  state_->draw_calls = state_->world->draw(scene);
  Canvas& canvas = *state_->canvas;
  canvas.begin(scene.window);
  draw_hud(canvas, world, scene, state_->world->sheet());
  canvas.end();
  state_->draw_calls += canvas.draw_calls();
}

void Renderer::clear(PixelSize window, Colour colour) {
  const glm::vec4 floats = to_floats(colour);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glViewport(0, 0, window.width, window.height);
  glClearColor(floats.r, floats.g, floats.b, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

Canvas& Renderer::canvas() { return *state_->canvas; }

Picture Renderer::screenshot(PixelSize window) const {
  const std::ptrdiff_t row = std::ptrdiff_t{window.width} * 4;
  Picture picture{window, Bytes(row * window.height)};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  glReadPixels(0, 0, window.width, window.height, GL_RGBA, GL_UNSIGNED_BYTE, picture.rgba.data());
  for (int y = 0; y < window.height / 2; ++y) {
    const auto top = picture.rgba.begin() + y * row;
    std::swap_ranges(top, top + row, picture.rgba.end() - (y + 1) * row);
  }
  for (std::size_t alpha = 3; alpha < picture.rgba.size(); alpha += 4) picture.rgba[alpha] = 255;
  return picture;
}

int Renderer::draw_calls() const { return state_->draw_calls; }
int Renderer::gl_objects() { return GlObject::alive(); }

}  // namespace tickhall::detail
