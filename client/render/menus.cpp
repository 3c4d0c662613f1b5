#include "render/menus.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "render/colours.hpp"
#include "render/menu_grid.hpp"

namespace tickhall::detail {
namespace {

constexpr Colour widget_ink = rgb(0xf2f7fa);
constexpr Colour widget_face{255, 255, 255, 22};

/// One item of a menu, while it is drawn.
class ItemPainter {
 public:
  ItemPainter(const HudContext& context, const PlacedMenu& menu, const PlacedMenu::Item& item, Colour accent)
      : context_(context),
        canvas_(context.canvas),
        item_(item),
        zoom_(menu.zoom),
        accent_(accent),
        strength_(context.world.get<MenuItem>(item.spot.widget)->enabled ? 1 : 0.4F),
        focused_(std::ranges::count(context.scene.controls.seats, item.spot, &LocalControls::Seated::focus) != 0),
        inner_{item.area.x + 14 * zoom_, item.area.y, item.area.width - 28 * zoom_, item.area.height} {}

  void draw() {
    const World& world = context_.world;
    const Entity widget = item_.spot.widget;
    if (const auto* button = world.get<PushButton>(widget)) return draw_button(*button);
    if (const auto* toggle = world.get<Toggle>(widget)) return draw_toggle(*toggle);
    if (const auto* list = world.get<ListBox>(widget)) return draw_entry(*list);
    if (const auto* field = world.get<TextField>(widget)) return draw_field(*field);
    if (const auto* text = world.get<Text>(widget)) return draw_label(*text);
    draw_icon();
  }

 private:
  TextStyle style(bool bold = true) const {
    return {.size = 19 * zoom_, .colour = faded(widget_ink, strength_), .bold = bold, .buttons = true};
  }

  void draw_face(Rect area, Colour fill) const {
    canvas_.box(area, {.fill = faded(fill, strength_), .radius = 8 * zoom_});
    if (focused_)
      canvas_.box(area, {.fill = faded(accent_, 0.2F), .radius = 8 * zoom_, .border = accent_, .border_width = 2});
  }

  void draw_icon() {
    const auto* icon = context_.world.get<Icon>(item_.spot.widget);
    if (icon == nullptr) return;
    const SheetImage& image = context_.scene.sheet->find(icon->image);
    const SheetFrame frame = image.frame(icon->frame);
    const glm::vec4 texels(frame.x, frame.y, frame.width, frame.height);
    const float height = std::min(icon->height * zoom_, inner_.height);
    const float width = height / image.aspect();
    canvas_.image({inner_.x, inner_.y + (inner_.height - height) / 2, width, height}, context_.sheet,
                  {texels.x, texels.y, texels.z, texels.w}, faded(icon->colour, strength_));
    inner_.x += width + 10 * zoom_;
    inner_.width -= width + 10 * zoom_;
  }

  /// Wraps it to as many lines as fit, and cuts the last. What follows a line's tab goes to the right edge.
  void draw_words(std::string_view text, TextStyle look) const {
    struct Row {
      std::string_view words;
      std::string_view aside;
      float width = 0;
    };
    TextStyle right = look;
    right.align = Align::right;
    right.colour = faded(accent_, strength_);
    if (text.find('\t') != std::string_view::npos) look.align = Align::left;
    const float pitch = look.size * Canvas::line_height;
    const auto most = static_cast<std::size_t>(std::max(inner_.height / pitch, 1.0F));
    std::vector<Row> rows;
    for (const std::string_view line : split(text, '\n')) {
      const std::string_view words = line.substr(0, line.find('\t'));
      std::string_view aside = line.substr(std::min(words.size() + 1, line.size()));
      const float width = inner_.width - (aside.empty() ? 0 : canvas_.measure(aside, right) + 10 * zoom_);
      for (const std::string_view part : canvas_.wrap(words, look, width)) {
        if (rows.size() == most) break;
        const bool last = rows.size() + 1 == most;
        rows.push_back({last ? words.substr(part.data() - words.data()) : part, std::exchange(aside, {}), width});
      }
    }
    float top = inner_.y + (inner_.height - pitch * static_cast<float>(rows.size())) / 2;
    for (const auto& [words, aside, width] : rows) {
      look.max_width = std::max(width, 1.0F);
      canvas_.text({inner_.x + (look.align == Align::centre  ? width / 2
                                : look.align == Align::right ? width
                                                             : 0),
                    top},
                   words, look);
      if (!aside.empty()) canvas_.text({inner_.x + inner_.width, top}, aside, right);
      top += pitch;
    }
  }

  void draw_button(const PushButton& button) {
    draw_face(item_.area, widget_face);
    TextStyle look = style();
    look.align = context_.world.has<Icon>(item_.spot.widget) ? Align::left : Align::centre;
    draw_icon();
    draw_words(button.label, look);
  }

  void draw_toggle(const Toggle& toggle) {
    draw_face(item_.area, widget_face);
    const float height = 22 * zoom_;
    const Rect track{inner_.x + inner_.width - 2 * height, inner_.y + (inner_.height - height) / 2, 2 * height, height};
    canvas_.box(track, {.fill = faded(toggle.on ? accent_ : Colour{255, 255, 255, 50}, strength_), .radius = height});
    canvas_.circle({track.x + height * (toggle.on ? 1.5F : 0.5F), track.y + height / 2}, height * 0.38F,
                   faded(toggle.on ? rgb(0x0b141c) : widget_ink, strength_));
    inner_.width -= track.width + 10 * zoom_;
    draw_icon();
    draw_words(toggle.label, style());
  }

  void draw_entry(const ListBox& list) {
    const Rect& area = item_.area;
    const int index = item_.spot.index;
    const int first = first_row(list, item_.spot.widget, context_.scene.controls);
    const auto count = static_cast<float>(list.entries.size());
    const float whole = area.height * static_cast<float>(rows_shown(list));
    if (index == first) canvas_.box({area.x, area.y, area.width, whole}, {.fill{0, 0, 0, 70}, .radius = 8 * zoom_});
    if (index == first && std::cmp_less(rows_shown(list), list.entries.size())) {
      canvas_.box({area.x + area.width + 4 * zoom_, area.y + whole * static_cast<float>(first) / count, 4 * zoom_,
                   whole * static_cast<float>(rows_shown(list)) / count},
                  {.fill = faded(accent_, 0.6F), .radius = 2 * zoom_});
    }
    const bool selected = index == list.selected;
    draw_face(area, selected ? widget_face : Colour{0, 0, 0, 0});
    const Vec2 dot{inner_.x + 7 * zoom_, area.y + area.height / 2};
    canvas_.ring(dot, 8 * zoom_, 2 * zoom_, 1,
                 faded(selected ? accent_ : widget_ink, strength_ * (selected ? 1 : 0.4F)));
    if (selected) canvas_.circle(dot, 4 * zoom_, faded(accent_, strength_));
    inner_.x += 26 * zoom_;
    inner_.width -= 26 * zoom_;
    draw_words(list.entries[index].label, style(selected));
  }

  void draw_field(const TextField& field) {
    draw_face(item_.area, {0, 0, 0, 70});
    TextStyle look = style(false);
    look.colour = faded(look.colour, 0.6F);
    look.max_width = inner_.width * 0.6F;
    const float top = inner_.y + (inner_.height - look.size * Canvas::line_height) / 2;
    const float label = canvas_.text({inner_.x, top}, field.label.view(), look);
    canvas_.text({inner_.x + inner_.width, top}, field.text.view(),
                 {.size = look.size,
                  .colour = style().colour,
                  .bold = true,
                  .align = Align::right,
                  .max_width = std::max(inner_.width - label - 10 * zoom_, 1.0F)});
  }

  void draw_label(const Text& text) {
    inner_ = item_.area;
    draw_icon();
    draw_words(text.text, {.size = std::clamp(text.size, 1.0F, 400.0F) * zoom_,
                           .colour = faded(text.colour, strength_),
                           .bold = text.bold,
                           .align = text.align == Align::automatic ? Align::left : text.align,
                           .buttons = true});
  }

  const HudContext& context_;
  Canvas& canvas_;
  const PlacedMenu::Item& item_;
  float zoom_;
  Colour accent_;
  float strength_;
  bool focused_;
  Rect inner_;
};

}  // namespace

void draw_menus(const HudContext& context) {
  const auto& [canvas, world, scene, sheet] = context;
  std::vector<Entity> avatars;
  avatars.reserve(scene.seats.size());
  for (const SeatArea& seat : scene.seats) avatars.push_back(seat.avatar);
  for (const PlacedMenu& menu : place_menus(world, scene.window, avatars, scene.controls)) {
    const auto* own = world.get<Panel>(menu.menu);
    const Panel panel = own != nullptr ? *own : Panel{};
    use_signs_of(context, menu.only_for);
    draw_panel_box(canvas, panel, menu.panel, menu.zoom);
    canvas.text({menu.title.x, menu.title.y}, panel.title.view(),
                {.size = 25 * menu.zoom, .colour = panel.accent, .bold = true, .max_width = menu.title.width});
    for (const PlacedMenu::Item& item : menu.items) {
      if (item.shown) ItemPainter(context, menu, item, panel.accent).draw();
    }
  }
}

}  // namespace tickhall::detail
