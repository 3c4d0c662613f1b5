// Draws a world off screen and reads the pixels back.
#pragma once

#include <epoxy/gl.h>
#include <gtest/gtest.h>

#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>

#include "assets/pack.hpp"
#include "render/renderer.hpp"
#include "support/offscreen.hpp"

namespace tickhall {

inline void PrintTo(Colour colour, std::ostream* out) { *out << +colour.r << ' ' << +colour.g << ' ' << +colour.b; }

namespace detail {

inline constexpr Colour black = rgb(0x000000);
inline constexpr Colour white = rgb(0xffffff);
inline constexpr Colour red = rgb(0xff0000);
inline constexpr Colour green = rgb(0x00ff00);
inline constexpr Colour blue = rgb(0x0000ff);

/// By default it shows 16 by 12 metres from the side, on black, with two points to a pixel.
class RendererTest : public testing::Test {
 protected:
  void draw() {
    stage.set_assets(std::make_shared<AssetPack>(pack_of(assets)));
    stage.advance(world, {.window = window, .tick = tick, .seconds = 0.01F, .avatars = avatars});
    renderer->draw(stage, world);
    picture = renderer->screenshot(window);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
  }

  template <class Draw>
  void paint(Draw drawing) {
    renderer->clear(window, black);
    renderer->canvas().begin(window);
    drawing(renderer->canvas());
    renderer->canvas().end();
    picture = renderer->screenshot(window);
  }

  Colour pixel(int x, int y) const {
    const std::uint8_t* at = &picture.rgba.at((y * picture.size.width + x) * 4);
    return {at[0], at[1], at[2]};
  }

  Colour at(Vec3 point) const {
    const glm::ivec2 place = *stage.project(point);
    return pixel(place.x, place.y);
  }

  int count(Colour colour, Rect area = {0, 0, 480, 360}) const {
    int found = 0;
    for (int y = static_cast<int>(area.y); y < static_cast<int>(area.y + area.height); ++y) {
      for (int x = static_cast<int>(area.x); x < static_cast<int>(area.x + area.width); ++x)
        found += pixel(x, y) == colour;
    }
    return found;
  }

  Entity flat(Position position, Colour colour, Vec3 size = Vec3(1), ShapeKind kind = ShapeKind::box) {
    return world.spawn(position, Shape{kind, size, colour, Finish::flat});
  }

  void look_down_at_a_floor() {
    world.add(camera, Camera{.offset = {0, 8, 8}});
    world.spawn(Position{0, -0.5F, 0}, Shape{.size = {12, 1, 12}});
  }

  PixelSize window{480, 360};
  test::OffscreenContext context{480, 360};
  std::unique_ptr<Renderer> renderer = *Renderer::create(Quality::fast);
  World world;
  Entity sky = world.spawn(Sky{.top = black, .horizon = black});
  Entity camera = world.spawn(Camera{.projection = Projection::orthographic, .extent = {16, 12}});
  Assets assets;
  double tick = 0;
  Stage stage;
  std::vector<Entity> avatars;
  Picture picture;
};

}  // namespace detail
}  // namespace tickhall
