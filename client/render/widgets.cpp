#include "render/widgets.hpp"

#include <algorithm>
#include <string>

#include <tickhall/widgets.hpp>

#include "base/text.hpp"
#include "render/colours.hpp"

namespace tickhall::detail {
namespace {

constexpr Colour backing{6, 12, 18, 190};
constexpr Vec2 name_padding{6, 0.5F};
constexpr float standing_height = 1.45F;

/// The parts of a line before and after its tab.
std::pair<std::string_view, std::string_view> columns_of(std::string_view line) {
  const std::size_t tab = line.find('\t');
  if (tab == std::string_view::npos) return {line, {}};
  return {line.substr(0, tab), line.substr(tab + 1)};
}

/// A blank line is a gap, and less high than one of text.
float height_of(std::string_view line, const TextStyle& style) { return style.size * (line.empty() ? 0.55F : 1.35F); }

Colour colour_of(const World& world, Entity avatar) {
  Colour colour = rgb(0xffffff);
  if (const auto* sprite = world.get<Sprite>(avatar)) colour = sprite->colour;
  if (const auto* shape = world.get<Shape>(avatar)) colour = shape->colour;
  if (const auto* model = world.get<Model>(avatar)) colour = model->colour;
  if (const auto* tag = world.get<NameTag>(avatar); tag && colour == rgb(0xffffff)) colour = tag->colour;
  return {colour.r, colour.g, colour.b, 255};
}

}  // namespace

Widgets Widgets::of(const World& world, Entity entity) {
  Widgets widgets{.ring = world.get<Ring>(entity),
                  .icon = world.get<Icon>(entity),
                  .text = world.get<Text>(entity),
                  .bar = world.get<Bar>(entity),
                  .scoreboard = world.get<Scoreboard>(entity),
                  .panel = world.get<Panel>(entity)};
  if (const auto* player = world.get<Player>(entity)) {
    widgets.name_tag = world.get<NameTag>(entity);
    widgets.name = player->name.view();
  }
  if (const auto* wrap = world.get<Wrap>(entity)) widgets.wrap = wrap->width;
  if (widgets.ring && !(widgets.ring->fill > 0)) widgets.ring = nullptr;
  if (widgets.text && widgets.text->text.view().empty()) widgets.text = nullptr;
  if (widgets.bar && widgets.bar->hide_when_full && widgets.bar->fill >= 1) widgets.bar = nullptr;
  return widgets;
}

WidgetStack::WidgetStack(const HudContext& context, const Widgets& widgets, float zoom, Align align,
                         std::uint16_t frame)
    : context_(context), canvas_(context.canvas), widgets_(widgets), zoom_(zoom), align_(align), frame_(frame) {
  const Panel* panel = widgets.panel;
  if (panel && !panel->title.view().empty()) align_ = Align::left;
  if (widgets.text && widgets.text->align != Align::automatic) align_ = widgets.text->align;
  gap_ = (panel ? 8.0F : 3.0F) * zoom;
  if (widgets.text) break_lines();
  add_rows();
  for (const Row& row : rows_) content_ = {std::max(content_.x, row.size.x), content_.y + row.size.y + gap_};
  if (!rows_.empty()) content_.y -= gap_;
  size_ = content_;
  if (panel == nullptr || (rows_.empty() && panel->size == Vec2{0})) return;
  padding_ = (rows_.size() > 1 || content_.y > 60 * zoom ? Vec2{20, 14} : Vec2{14, 7}) * zoom;
  size_ = glm::max(content_ + 2.0F * padding_, panel->size * zoom);
}

void WidgetStack::break_lines() {
  for (const std::string_view line : split(widgets_.text->text.view(), '\n')) {
    if (!(widgets_.wrap > 0) || line.find('\t') != std::string_view::npos) {
      lines_.push_back(line);
      continue;
    }
    for (const std::string_view part : canvas_.wrap(line, text_style(), widgets_.wrap * zoom_)) lines_.push_back(part);
  }
}

void WidgetStack::add_rows() {
  const auto line = [&](std::string_view text, const TextStyle& look) {
    return Vec2{canvas_.measure(text, look), look.size * Canvas::line_height};
  };
  const auto& [name_tag, name, ring, icon, text, bar, scoreboard, panel, wrap] = widgets_;
  if (panel && !panel->title.view().empty()) {
    rows_.push_back({line(panel->title.view(), title_style()) + Vec2{0, 6 * zoom_}, &WidgetStack::draw_title});
  }
  if (name_tag) rows_.push_back({line(name, name_style()) + name_padding * 2.0F * zoom_, &WidgetStack::draw_name});
  if (ring) rows_.push_back({Vec2(2 * ring->radius * zoom_), &WidgetStack::draw_ring});
  if (icon || text) {
    const Vec2 words = measure_text();
    rows_.push_back({{icon_size().x + words.x, std::max(icon_size().y, words.y)}, &WidgetStack::draw_text});
  }
  if (bar) rows_.push_back({bar->size * zoom_, &WidgetStack::draw_bar});
  if (scoreboard) {
    if (const Vec2 size = measure_scoreboard(); size.y > 0) rows_.push_back({size, &WidgetStack::draw_scoreboard});
  }
}

TextStyle WidgetStack::style(float size, Colour colour, bool bold) const {
  constexpr float largest = 400;
  const bool backed = widgets_.panel && widgets_.panel->colour.a >= 128;
  return {.size = std::clamp(size, 1.0F, largest) * zoom_, .colour = colour, .bold = bold, .outlined = !backed};
}

TextStyle WidgetStack::name_style() const {
  TextStyle look = style(14, blend(widgets_.name_tag->colour, rgb(0xffffff), 0.3F));
  look.colour.a = widgets_.name_tag->colour.a;
  look.outlined = false;
  look.max_width = 200;
  return look;
}

TextStyle WidgetStack::text_style() const {
  TextStyle look = style(widgets_.text->size, widgets_.text->colour, widgets_.text->bold);
  look.buttons = true;
  return look;
}

TextStyle WidgetStack::title_style() const {
  const float body = widgets_.text ? widgets_.text->size : widgets_.scoreboard ? widgets_.scoreboard->size : 20;
  return style(body * 1.1F, widgets_.panel->accent);
}

/// With the space between it and the text.
Vec2 WidgetStack::icon_size() const {
  const Icon* icon = widgets_.icon;
  if (icon == nullptr) return {0, 0};
  const float width = icon->height / context_.scene.sheet->find(icon->image).aspect();
  return Vec2{width + (widgets_.text ? 8.0F : 0.0F), icon->height} * zoom_;
}

Vec2 WidgetStack::measure_text() const {
  Vec2 size{0, 0};
  if (widgets_.text == nullptr) return size;
  const TextStyle look = text_style();
  for (const std::string_view line : lines_) {
    const auto [left, right] = columns_of(line);
    const float beyond = right.empty() ? 0 : 1.5F * look.size + canvas_.measure(right, look);
    size = {std::max(size.x, canvas_.measure(left, look) + beyond), size.y + height_of(line, look)};
  }
  return size;
}

Vec2 WidgetStack::measure_scoreboard() {
  context_.world.each<const Player>(
      [&](Entity avatar, const Player& player) { standings_.push_back({avatar, &player}); });
  constexpr std::size_t most_rows = 32;
  const std::size_t count = std::min({standings_.size(), std::size_t{widgets_.scoreboard->rows}, most_rows});
  std::ranges::partial_sort(standings_, standings_.begin() + count, {}, [](const Standing& standing) {
    return std::pair(-std::int64_t{standing.player->score}, standing.avatar.index());
  });
  standings_.resize(count);

  TextStyle look = style(widgets_.scoreboard->size, rgb(0xffffff));
  look.max_width = 9 * look.size;
  float names = 3 * look.size;
  float scores = 0;
  for (const Standing& standing : standings_) {
    names = std::max(names, canvas_.measure(standing.player->name.view(), look));
    scores = std::max(scores, canvas_.measure(std::to_string(standing.player->score), look));
  }
  return {names + scores + 2.4F * look.size, static_cast<float>(count) * look.size * standing_height};
}

float WidgetStack::left_of(Rect area, float width) const {
  const float spare = area.width - width;
  return area.x + (align_ == Align::centre ? spare / 2 : align_ == Align::right ? spare : 0);
}

void WidgetStack::draw(Vec2 corner) const {
  if (widgets_.panel) draw_panel_box(canvas_, *widgets_.panel, {corner.x, corner.y, size_.x, size_.y}, zoom_);
  const bool titled = !rows_.empty() && rows_.front().draw == &WidgetStack::draw_title;
  float y = corner.y + (titled ? padding_.y : (size_.y - content_.y) / 2);
  for (const Row& row : rows_) {
    (this->*row.draw)({corner.x + padding_.x, y, size_.x - 2 * padding_.x, row.size.y});
    y += row.size.y + gap_;
  }
}

void draw_panel_box(Canvas& canvas, const Panel& panel, Rect area, float zoom) {
  const float radius = 10 * zoom;
  canvas.box({area.x, area.y + 3 * zoom, area.width, area.height},
             {.fill = faded({0, 0, 0, panel.colour.a}, 0.3F), .radius = radius, .blur = 10 * zoom});
  canvas.box(area, {panel.colour, radius, faded(panel.accent, 0.35F), 1});
}

void use_signs_of(const HudContext& context, Entity avatar) {
  const LocalControls& controls = context.scene.controls;
  const LocalControls::Seated* seated = avatar ? controls.of(avatar) : nullptr;
  context.canvas.use_signs(seated != nullptr ? seated->signs : controls.signs);
}

void WidgetStack::draw_title(Rect area) const {
  const std::string_view title = widgets_.panel->title.view();
  canvas_.text({left_of(area, canvas_.measure(title, title_style())), area.y}, title, title_style());
  if (rows_.size() == 1) return;
  canvas_.box({area.x, area.y + area.height - 1, area.width, 1}, {faded(widgets_.panel->accent, 0.3F)});
}

void WidgetStack::draw_name(Rect area) const {
  const TextStyle look = name_style();
  const Vec2 padding = name_padding * zoom_;
  const float width = canvas_.measure(widgets_.name, look) + 2 * padding.x;
  const float left = left_of(area, width);
  canvas_.box({left, area.y, width, area.height}, {faded(backing, 0.85F * to_floats(look.colour).a), area.height});
  canvas_.text(Vec2{left, area.y} + padding, widgets_.name, look);
}

void WidgetStack::draw_ring(Rect area) const {
  const float radius = area.height / 2;
  const Vec2 centre{left_of(area, area.height) + radius, area.y + radius};
  const float rim = 1.5F * zoom_;
  const float width = radius * 0.3F;
  canvas_.ring(centre, radius, width + 2 * rim, 1, backing);
  canvas_.ring(centre, radius - rim, width, widgets_.ring->fill, widgets_.ring->colour);
}

void WidgetStack::draw_text(Rect area) const {
  const Vec2 words = measure_text();
  if (const Icon* icon = widgets_.icon) {
    const SheetImage& image = context_.scene.sheet->find(icon->image);
    const SheetFrame frame = image.frame(icon->frame + frame_);
    const glm::vec4 texels(frame.x, frame.y, frame.width, frame.height);
    const Vec2 size = icon_size();
    const float left = left_of(area, size.x + words.x);
    canvas_.image({left, area.y + (area.height - size.y) / 2, size.y / image.aspect(), size.y}, context_.sheet,
                  {texels.x, texels.y, texels.z, texels.w}, icon->colour);
    area = {left + size.x, area.y, words.x, area.height};
  }
  if (widgets_.text == nullptr) return;

  const TextStyle look = text_style();
  float y = area.y + (area.height - words.y) / 2 + look.size * 0.05F;
  for (const std::string_view line : lines_) {
    const auto [left, right] = columns_of(line);
    const bool tabbed = left.size() != line.size();
    canvas_.text({tabbed ? area.x : left_of(area, canvas_.measure(left, look)), y}, left, look);
    if (tabbed) canvas_.text({area.x + area.width - canvas_.measure(right, look), y}, right, look);
    y += height_of(line, look);
  }
}

void WidgetStack::draw_bar(Rect area) const {
  const Bar& bar = *widgets_.bar;
  const float width = widgets_.panel ? area.width : bar.size.x * zoom_;
  const Rect track{left_of(area, width), area.y, width, area.height};
  const float radius = std::min(area.height / 2, 6 * zoom_);
  canvas_.box(track, {widgets_.panel ? Colour{255, 255, 255, 36} : backing, radius});
  const float rim = widgets_.panel ? 0 : std::clamp(area.height / 7, 1.0F, 2.0F);
  canvas_.box({track.x + rim, track.y + rim, (width - 2 * rim) * std::min(bar.fill, 1.0F), track.height - 2 * rim},
              {bar.colour, std::max(0.0F, radius - rim)});
}

void WidgetStack::draw_scoreboard(Rect area) const {
  const float size = style(widgets_.scoreboard->size, {}).size;
  const float height = size * standing_height;
  for (const auto& [avatar, player] : standings_) {
    const bool local = std::ranges::count(context_.scene.seats, avatar, &SeatArea::avatar) != 0;
    const auto* seat = context_.world.get<Seat>(avatar);
    const float presence = seat && seat->presence == Presence::absent ? 0.45F : 1;
    TextStyle look = style(widgets_.scoreboard->size, faded(rgb(local ? 0xffffff : 0xd5dde5), presence), local);
    look.max_width = 9 * size;

    const float y = area.y + (height - size * Canvas::line_height) / 2;
    canvas_.circle({area.x + size * 0.3F, area.y + height / 2}, size * 0.3F,
                   faded(colour_of(context_.world, avatar), presence));
    canvas_.text({area.x + size, y}, player->name.view(), look);
    look.bold = true;
    look.align = Align::right;
    canvas_.text({area.x + area.width, y}, std::to_string(player->score), look);
    area.y += height;
  }
}

}  // namespace tickhall::detail
