// In a page the browser draws the text: in the page's copy of our font, and in its own for what that lacks.
#include <cmath>

#include <emscripten/val.h>

#include "render/fonts.hpp"

namespace tickhall::detail {
namespace {

using emscripten::val;

constexpr int regular_face = 0;
constexpr int bold_face = 1;
/// Of the text's size: room for the marks that other scripts stack above and below a letter.
constexpr float room_above = 1.2F;
constexpr float room_below = 0.5F;

int whole_pixels(float pixels) { return static_cast<int>(std::ceil(pixels)); }

}  // namespace

struct Fonts::State {
  void choose_font(const TextRun& run) {
    pen.set("font", (run.face == bold_face ? "bold " : "") + std::to_string(run.pixels) + "px Play, sans-serif");
    pen.set("direction", val(run.script == Script::left_to_right ? "ltr" : "rtl"));
    pen.set("textAlign", val("left"));
  }

  val canvas = val::global("document").call<val>("createElement", val("canvas"));
  val pen;
};

Result<std::unique_ptr<Fonts>> Fonts::open() {
  auto state = std::make_unique<State>();
  val options = val::object();
  options.set("willReadFrequently", true);
  state->pen = state->canvas.call<val>("getContext", val("2d"), options);
  if (state->pen.isNull()) return Error{"the browser gives no canvas to draw text on"};
  return std::unique_ptr<Fonts>(new Fonts(std::move(state)));
}

Fonts::Fonts(std::unique_ptr<State> state) : state_(std::move(state)) {}
Fonts::~Fonts() = default;

std::optional<int> Fonts::face_for(char32_t /*character*/, bool bold) { return bold ? bold_face : regular_face; }

int Fonts::width(const TextRun& run) {
  state_->choose_font(run);
  return static_cast<int>(std::lround(state_->pen.call<val>("measureText", run.text)["width"].as<float>()));
}

RunImage Fonts::render(const TextRun& run) {
  const auto size = static_cast<float>(run.pixels);
  RunImage image{.width = width(run) + whole_pixels(size / 8), .ascent = whole_pixels(size * room_above)};
  image.height = image.ascent + whole_pixels(size * room_below);
  // A new size clears the canvas and forgets its font.
  state_->canvas.set("width", image.width);
  state_->canvas.set("height", image.height);
  state_->choose_font(run);
  state_->pen.set("fillStyle", val("white"));
  state_->pen.call<void>("fillText", run.text, 0, image.ascent);

  const Bytes rgba = emscripten::convertJSArrayToNumberVector<std::uint8_t>(
      state_->pen.call<val>("getImageData", 0, 0, image.width, image.height)["data"]);
  // An emoji has colours of its own, which become shades.
  for (std::size_t at = 0; at < rgba.size(); at += 4)
    image.coverage.push_back(
        static_cast<std::uint8_t>((rgba[at] + rgba[at + 1] + rgba[at + 2]) * rgba[at + 3] / (3 * 255)));
  return image;
}

}  // namespace tickhall::detail
