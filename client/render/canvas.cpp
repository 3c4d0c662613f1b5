#include "render/canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

#include "base/text.hpp"
#include "render/colours.hpp"
#include "render/lettering.hpp"

namespace tickhall::detail {
namespace {

constexpr std::string_view canvas_vertex = R"(
layout(location = 0) in vec4 position_and_local;
layout(location = 1) in vec4 shape_in;
layout(location = 2) in vec2 kind_and_amount;
layout(location = 3) in vec4 fill_in;
layout(location = 4) in vec4 border_in;
uniform vec2 window;
out vec2 local;
out vec4 shape;
flat out vec4 fill, border;
flat out int kind;
flat out float amount;

void main() {
  local = position_and_local.zw;
  shape = shape_in;
  kind = int(kind_and_amount.x);
  amount = kind_and_amount.y;
  fill = vec4(fill_in.rgb, 1.0) * fill_in.a;
  border = vec4(border_in.rgb, 1.0) * border_in.a;
  gl_Position = vec4((position_and_local.xy / window * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
)";

constexpr std::string_view canvas_fragment = R"(
uniform sampler2D lettering, image;
in vec2 local;
in vec4 shape;
flat in vec4 fill, border;
flat in int kind;
flat in float amount;
out vec4 result;

float cover(float outside) { return clamp(0.5 - outside, 0.0, 1.0); }

void main() {
  vec2 texels_a_pixel = clamp(fwidth(local), 1e-4, 1.0);
  if (kind == 0) {
    vec2 past = abs(local) - shape.xy + shape.z;
    float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - shape.z;
    float inside = shape.w > 0.0 ? 1.0 - smoothstep(-shape.w, shape.w, outside) : cover(outside);
    vec4 edge = border * (amount > 0.0 ? 1.0 - cover(outside + amount) : 0.0);
    result = (edge + fill * (1.0 - edge.a)) * inside;
  } else if (kind == 1) {
    float turned = fract(atan(local.x, -local.y) / 6.2831853 + 1.0);
    float within = amount >= 1.0 ? 1.0 : cover((turned - amount) * 6.2831853 * shape.x);
    result = fill * cover(abs(length(local) - shape.x) - shape.y) * within;
  } else if (kind == 2) {
    result = fill * cover(max(shape.x, max(shape.y, shape.z)));
  } else if (kind == 3) {
    vec2 found = textureLod(lettering, local / vec2(textureSize(lettering, 0)), 0.0).rg;
    result = fill * mix(found.r, min(found.g * 2.2, 1.0), amount);
  } else {
    vec2 seam = floor(local + 0.5);
    vec2 at = clamp(seam + clamp((local - seam) / texels_a_pixel, -0.5, 0.5), shape.xy, shape.zw);
    result = fill * textureLod(image, at / vec2(textureSize(image, 0)), 0.0);
  }
}
)";

/// What each takes in a vertex's `shape` and `amount`, in pixels.
enum class Mark : std::uint8_t {
  box,       ///< Half size, corner radius and blur; the border's width.
  ring,      ///< Middle radius and half width; the share filled.
  triangle,  ///< The distance outside each side.
  letters,   ///< Nothing; 1 for the rim.
  image,     ///< The least and greatest texel to read.
};

/// Calls `words(text)` and `button(sign)` for the pieces of a line in turn.
template <class Words, class Pressed>
void each_piece(std::string_view line, const TextStyle& style, const ButtonSigns& signs, Words words, Pressed button) {
  for (std::size_t at = style.buttons ? line.find('[') : line.npos; at != line.npos; at = line.find('[', at)) {
    const auto found =
        std::ranges::find_if(signs, [&](const ButtonSign& one) { return line.substr(at).starts_with(one.mark); });
    if (found == signs.end()) {
      ++at;
      continue;
    }
    words(line.substr(0, at));
    button(*found);
    line.remove_prefix(std::exchange(at, 0) + found->mark.size());
  }
  words(line);
}

TextStyle label_style(const ButtonSign& button, const TextStyle& around) {
  const float size = around.size * (button.label.size() == 1 ? 0.8F : 0.6F);
  return {size, {16, 24, 32, around.colour.a}, true, Align::centre};
}

}  // namespace

struct Canvas::State {
  struct Vertex {
    Vec2 position;
    Vec2 local;
    glm::vec4 shape;
    float kind = 0;
    float amount = 0;
    Colour fill;
    Colour border;
  };

  struct Style {
    Mark mark = Mark::box;
    glm::vec4 shape{0};
    float amount = 0;
    Colour fill{0, 0, 0, 0};
    Colour border{0, 0, 0, 0};
  };

  explicit State(std::unique_ptr<Fonts> fonts) : lettering(std::move(fonts)) {}

  /// A parallelogram in pixels. `local` runs from `from` to `to` over it.
  void quad(Vec2 centre, Vec2 half_across, Vec2 half_down, Vec2 from, Vec2 to, const Style& style) {
    constexpr std::size_t most_vertices = 60000;
    if (vertices.size() >= most_vertices) flush();
    for (const Vec2 corner : {Vec2{0, 0}, Vec2{1, 0}, Vec2{1, 1}, Vec2{0, 0}, Vec2{1, 1}, Vec2{0, 1}}) {
      const Vec2 at = centre + half_across * (2 * corner.x - 1) + half_down * (2 * corner.y - 1);
      vertices.push_back({pivot + (at - pivot) * zoom, glm::mix(from, to, corner), style.shape,
                          static_cast<float>(style.mark), style.amount, multiply(style.fill, tint),
                          multiply(style.border, tint)});
    }
  }

  /// An upright box around `centre`, with `local` measured from there.
  void around(Vec2 centre, Vec2 half, const Style& style) {
    quad(centre, {half.x, 0}, {0, half.y}, -half, half, style);
  }

  void textured(Vec2 corner, Vec2 size, Rect texels, const Style& style) {
    const Vec2 from{texels.x, texels.y};
    quad(corner + size / 2.0F, {size.x / 2, 0}, {0, size.y / 2}, from, from + Vec2{texels.width, texels.height}, style);
  }

  void flush() {
    if (vertices.empty()) return;
    bind_texture(0, lettering.texture());
    bind_texture(1, image != 0 ? image : lettering.texture());
    upload<Vertex>(buffer, vertices);
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(vertices.size()));
    vertices.clear();
    ++draw_calls;
  }

  /// The size at which text is rendered, and how much that is then enlarged.
  std::pair<int, float> pixel_size(const TextStyle& style) const {
    const float wanted = style.size * scale > 4 ? style.size * scale : 4;
    if (wanted > Lettering::max_pixels) return {Lettering::max_pixels, wanted / Lettering::max_pixels};
    return {static_cast<int>(std::lround(wanted)), 1.0F};
  }

  float words_width(std::string_view words, const TextStyle& style) {
    const auto [pixels, enlarged] = pixel_size(style);
    int width = 0;
    for (const TextRun& run : lettering.split_runs(words, pixels, style.bold)) width += lettering.width(run);
    return static_cast<float>(width) * enlarged / scale;
  }

  float button_width(const ButtonSign& button, const TextStyle& style) {
    return std::max(style.size * 1.25F, words_width(button.label, label_style(button, style)) + style.size * 0.7F);
  }

  void draw_words(Vec2 at, std::string_view words, const TextStyle& style, bool rim) {
    const auto [pixels, enlarged] = pixel_size(style);
    // Puts capitals in the middle of the line.
    constexpr float baseline = 0.95F;
    Vec2 pen = glm::round(Vec2{at.x, at.y + style.size * baseline} * scale);
    if (rim) pen.y += std::round(static_cast<float>(pixels) / 24);
    const Style look{
        Mark::letters, {}, rim ? 1.0F : 0.0F, rim ? faded({4, 10, 16, style.colour.a}, 0.7F) : style.colour};
    for (const TextRun& run : lettering.split_runs(words, pixels, style.bold)) {
      if (run.text != " ") {
        std::optional<Lettering::Stamp> stamp = lettering.stamp(run);
        if (!stamp) {
          flush();
          lettering.clear();
          stamp = lettering.stamp(run);
        }
        const Vec2 size{stamp->texels.width, stamp->texels.height};
        textured(pen + stamp->offset * enlarged, size * enlarged, stamp->texels, look);
      }
      pen.x += static_cast<float>(lettering.width(run)) * enlarged;
    }
  }

  Lettering lettering;
  const ButtonSigns* signs = &pad_signs();
  GlProgram program;
  GlObject array{GlObject::Kind::vertex_array};
  GlObject buffer{GlObject::Kind::buffer};
  std::vector<Vertex> vertices;
  GLuint image = 0;
  PixelSize window{960, 720};
  float scale = 1;
  Vec2 pivot{0, 0};
  Vec2 zoom{1, 1};
  Colour tint{255, 255, 255, 255};
  int draw_calls = 0;
};

Result<std::unique_ptr<Canvas>> Canvas::create() {
  auto fonts = Fonts::open();
  if (!fonts) return fonts.error();
  auto state = std::make_unique<State>(*std::move(fonts));
  if (const Status built = state->program.build("", canvas_vertex, canvas_fragment); !built) return built.error();
  using Vertex = State::Vertex;
  glBindVertexArray(state->array.name());
  glBindBuffer(GL_ARRAY_BUFFER, state->buffer.name());
  set_attributes(0, GlStep::vertex, sizeof(Vertex),
                 {{offsetof(Vertex, position), 4},
                  {offsetof(Vertex, shape), 4},
                  {offsetof(Vertex, kind), 2},
                  colour_attribute(offsetof(Vertex, fill)),
                  colour_attribute(offsetof(Vertex, border))});
  return std::unique_ptr<Canvas>(new Canvas(std::move(state)));
}

Canvas::Canvas(std::unique_ptr<State> state) : state_(std::move(state)) {}
Canvas::~Canvas() = default;

void Canvas::begin(PixelSize window) {
  state_->window = {std::max(window.width, 1), std::max(window.height, 1)};
  state_->scale = point_scale(state_->window);
  state_->draw_calls = 0;
  state_->image = 0;
  state_->signs = &pad_signs();
  transform();
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glViewport(0, 0, window.width, window.height);
  glDisable(GL_DEPTH_TEST);
  glDisable(GL_CULL_FACE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glBindVertexArray(state_->array.name());
  state_->program.use();
  state_->program.set("window", Vec2(window.width, window.height));
  state_->program.set("image", 1);
}

void Canvas::end() { clip(std::nullopt); }

Vec2 Canvas::size() const { return Vec2(state_->window.width, state_->window.height) / state_->scale; }
float Canvas::scale() const { return state_->scale; }
int Canvas::draw_calls() const { return state_->draw_calls; }

void Canvas::box(Rect area, const BoxStyle& style) {
  if (!(area.width > 0 && area.height > 0)) return;
  // Edges on whole pixels are sharp.
  const Vec2 corner = glm::round(Vec2{area.x, area.y} * scale());
  const Vec2 half =
      glm::max(glm::round(Vec2{area.x + area.width, area.y + area.height} * scale()) - corner, 1.0F) / 2.0F;
  const float radius = std::min({style.radius * scale(), half.x, half.y});
  const float blur = style.blur * scale();
  const float border = style.border_width > 0 ? std::max(1.0F, std::round(style.border_width * scale())) : 0;
  state_->around(corner + half, half + blur + 1.0F,
                 {Mark::box, {half, radius, blur}, border, style.fill, style.border});
}

void Canvas::line(Vec2 from, Vec2 to, float width, Colour colour) {
  const float length = glm::distance(from, to);
  const Vec2 along = length > 0 ? (to - from) / length : Vec2{1, 0};
  const Vec2 half = Vec2{length + width, width} * scale() / 2.0F;
  const Vec2 padded = half + 1.0F;
  state_->quad((from + to) * scale() / 2.0F, along * padded.x, Vec2{-along.y, along.x} * padded.y, -padded, padded,
               {Mark::box, {half, half.y, 0}, 0, colour});
}

void Canvas::circle(Vec2 centre, float radius, Colour colour) { line(centre, centre, 2 * radius, colour); }

void Canvas::triangle(Vec2 a, Vec2 b, Vec2 c, Colour colour) {
  const std::array corners{a * scale(), b * scale(), c * scale()};
  const float area = (b - a).x * (c - a).y - (b - a).y * (c - a).x;
  if (area == 0) return;
  const Vec2 low = glm::min(corners[0], glm::min(corners[1], corners[2])) - 1.0F;
  const Vec2 high = glm::max(corners[0], glm::max(corners[1], corners[2])) + 1.0F;
  state_->quad((low + high) / 2.0F, {(high - low).x / 2, 0}, {0, (high - low).y / 2}, low, high,
               {Mark::triangle, {}, 0, colour});
  for (State::Vertex& vertex : std::span(state_->vertices).last(6)) {
    for (int side = 0; side < 3; ++side) {
      const Vec2 along = glm::normalize(corners[(side + 1) % 3] - corners[side]) * std::copysign(1.0F, area);
      vertex.shape[side] = glm::dot(vertex.local - corners[side], Vec2{along.y, -along.x});
    }
  }
}

void Canvas::ring(Vec2 centre, float radius, float width, float fill, Colour colour) {
  if (!(fill > 0)) return;
  const glm::vec4 shape = glm::vec4{radius - width / 2, width / 2, 0, 0} * scale();
  state_->around(centre * scale(), Vec2(radius * scale() + 1), {Mark::ring, shape, fill, colour});
}

void Canvas::image(Rect area, unsigned texture, Rect texels, Colour colour) {
  if (state_->image != 0 && state_->image != texture) state_->flush();
  state_->image = texture;
  const glm::vec4 bounds{texels.x + 0.5F, texels.y + 0.5F, texels.x + texels.width - 0.5F,
                         texels.y + texels.height - 0.5F};
  state_->textured(glm::round(Vec2{area.x, area.y} * scale()), Vec2{area.width, area.height} * scale(), texels,
                   {Mark::image, bounds, 0, colour});
}

float Canvas::measure(std::string_view text, const TextStyle& style) {
  float width = 0;
  each_piece(
      text, style, *state_->signs, [&](std::string_view words) { width += state_->words_width(words, style); },
      [&](const ButtonSign& button) { width += state_->button_width(button, style); });
  return style.max_width > 0 ? std::min(width, style.max_width) : width;
}

float Canvas::text(Vec2 at, std::string_view text, const TextStyle& style) {
  TextStyle whole = style;
  whole.max_width = 0;
  float width = measure(text, whole);
  std::string cut;
  // Each try keeps about the share that fits, and at least a byte less than the last.
  for (std::string_view kept = text; style.max_width > 0 && width > style.max_width + 0.01F && !kept.empty();) {
    const auto fitting = static_cast<std::size_t>(static_cast<float>(kept.size()) * style.max_width / width);
    kept = utf8_prefix(kept, std::min(fitting + 1, kept.size() - 1));
    text = cut = std::string(kept) + "\u2026";
    width = measure(text, whole);
  }

  at.x -= style.align == Align::centre ? width / 2 : style.align == Align::right ? width : 0;
  const auto draw_words = [&](std::string_view words) {
    if (style.outlined) state_->draw_words(at, words, style, true);
    state_->draw_words(at, words, style, false);
    at.x += state_->words_width(words, style);
  };
  each_piece(text, style, *state_->signs, draw_words, [&](const ButtonSign& button) {
    const float space = state_->button_width(button, style);
    const float height = style.size * 1.09F;
    const float inset = style.size * 0.08F;
    box({at.x + inset, at.y + inset, space - 2 * inset, height},
        {faded(button.colour, to_floats(style.colour).a), button.key ? height / 5 : height});
    const TextStyle label = label_style(button, style);
    this->text({at.x + space / 2, at.y + (style.size - label.size) * line_height / 2}, button.label, label);
    at.x += space;
  });
  return width;
}

void Canvas::use_signs(const ButtonSigns& signs) { state_->signs = &signs; }

void Canvas::clip(std::optional<Rect> area) {
  state_->flush();
  if (!area) {
    glDisable(GL_SCISSOR_TEST);
    return;
  }
  set_scissor({area->x * scale(), area->y * scale(), area->width * scale(), area->height * scale()},
              state_->window.height);
}

void Canvas::transform(Vec2 centre, Vec2 zoom, Colour tint) {
  state_->pivot = centre * scale();
  state_->zoom = zoom;
  state_->tint = tint;
}

}  // namespace tickhall::detail
