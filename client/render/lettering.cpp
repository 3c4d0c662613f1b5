#include "render/lettering.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr int lettering_side = 2048;
constexpr std::size_t max_remembered_widths = 16384;

/// Digits stand alone, so that a changing number needs nothing new.
bool stands_alone(char32_t character) { return character == ' ' || (character >= '0' && character <= '9'); }

/// Averages each of `count` bytes, `step` apart, with those within `reach` of it.
void blur_line(std::uint8_t* line, int count, int step, int reach, Bytes& before) {
  before.assign(count + 2 * reach + 1, 0);
  for (int i = 0; i < count; ++i) before[i + reach + 1] = line[i * step];
  int sum = 0;
  for (int i = 0; i <= 2 * reach; ++i) sum += before[i];
  for (int i = 0; i < count; ++i) {
    sum += before[i + 2 * reach + 1] - before[i];
    line[i * step] = static_cast<std::uint8_t>(sum / (2 * reach + 1));
  }
}

/// Two bytes a pixel, `size` large, with the image `margin` in from each edge.
Bytes with_rim(const RunImage& image, glm::ivec2 size, int margin, int reach) {
  Bytes texels(static_cast<std::size_t>(size.x) * size.y * 2);
  for (int y = 0; y < size.y - 2 * margin; ++y) {
    for (int x = 0; x < size.x - 2 * margin; ++x) {
      std::fill_n(&texels[((y + margin) * size.x + x + margin) * 2], 2, image.coverage[y * image.width + x]);
    }
  }
  Bytes scratch;
  for (int pass = 0; pass < 2; ++pass) {
    for (int y = 0; y < size.y; ++y) blur_line(&texels[y * size.x * 2 + 1], size.x, 2, reach, scratch);
    for (int x = 0; x < size.x; ++x) blur_line(&texels[x * 2 + 1], size.y, size.x * 2, reach, scratch);
  }
  return texels;
}

}  // namespace

Lettering::Lettering(std::unique_ptr<Fonts> fonts) : fonts_(std::move(fonts)) {
  define_texture(texture_, {lettering_side, lettering_side}, GL_RG8, GL_RG);
}

std::vector<TextRun> Lettering::split_runs(std::string_view line, int pixels, bool bold) {
  constexpr char32_t word_joiner = 0x2060;
  std::vector<std::string_view> spellings;
  std::u32string characters;
  while (!line.empty()) {
    const std::size_t length = utf8_sequence_length(line);
    std::string_view bytes = length == 0 ? "\uFFFD" : line.substr(0, length);
    line.remove_prefix(std::max<std::size_t>(length, 1));
    if (first_character(bytes) == word_joiner) continue;
    if (first_character(bytes) < ' ') bytes = " ";
    if (!fonts_->face_for(first_character(bytes), bold)) bytes = fonts_->face_for(U'\uFFFD', bold) ? "\uFFFD" : "?";
    spellings.push_back(bytes);
    characters += first_character(bytes);
  }

  // So that a run fits across the texture.
  const std::size_t longest = lettering_side / 2 / pixels;
  const std::vector<Directed> directions = directions_of(characters);
  std::vector<std::pair<int, TextRun>> placed;
  for (std::size_t index = 0; index < characters.size(); ++index) {
    const Directed& way = directions[index];
    const int face = *fonts_->face_for(characters[index], bold);
    const TextRun* open = index > 0 && !stands_alone(characters[index - 1]) && directions[index - 1].level == way.level
                              ? &placed.back().second
                              : nullptr;
    if (open == nullptr || stands_alone(characters[index]) || open->face != face || open->script != way.script ||
        open->text.size() >= longest)
      placed.push_back({way.place, {"", face, pixels, way.script}});
    placed.back().second.text += spellings[index];
  }
  std::ranges::sort(placed, {}, &std::pair<int, TextRun>::first);
  std::vector<TextRun> runs;
  runs.reserve(placed.size());
  for (auto& [place, run] : placed) runs.push_back(std::move(run));
  return runs;
}

int Lettering::width(const TextRun& run) {
  if (const auto found = widths_.find(run); found != widths_.end()) return found->second;
  if (widths_.size() == max_remembered_widths) widths_.clear();
  // Words' widths are rounded down, which at small sizes can eat most of a narrow space.
  return widths_[run] = run.text == " " ? (run.pixels * 27 + 70) / 100 : fonts_->width(run);
}

std::optional<glm::ivec2> Lettering::reserve(glm::ivec2 size) {
  const int height = (size.y + 7) / 8 * 8;
  auto shelf = std::ranges::find_if(
      shelves_, [&](const Shelf& one) { return one.height == height && one.used + size.x <= lettering_side; });
  if (shelf == shelves_.end()) {
    const int top = shelves_.empty() ? 0 : shelves_.back().top + shelves_.back().height;
    if (top + height > lettering_side) return {};
    shelf = shelves_.insert(shelves_.end(), {top, height});
  }
  shelf->used += size.x;
  return glm::ivec2{shelf->used - size.x, shelf->top};
}

std::optional<Lettering::Stamp> Lettering::stamp(const TextRun& run) {
  if (const auto found = stamps_.find(run); found != stamps_.end()) return found->second;
  const RunImage image = fonts_->render(run);
  const int reach = std::clamp(run.pixels / 20, 1, 4);
  const int margin = 2 * reach + 1;
  const glm::ivec2 size = glm::min(glm::ivec2{image.width, image.height} + 2 * margin, lettering_side);
  const std::optional<glm::ivec2> at = reserve(size);
  if (!at) return {};

  bind_texture(0, texture_.name());
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexSubImage2D(GL_TEXTURE_2D, 0, at->x, at->y, size.x, size.y, GL_RG, GL_UNSIGNED_BYTE,
                  with_rim(image, size, margin, reach).data());
  const glm::vec4 texels(*at, size);
  return stamps_[run] = {{texels.x, texels.y, texels.z, texels.w}, Vec2(-margin, -margin - image.ascent)};
}

void Lettering::clear() {
  shelves_.clear();
  stamps_.clear();
}

}  // namespace tickhall::detail
