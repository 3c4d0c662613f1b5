// Measures and draws the widgets of one entity as a stack.
#pragma once

#include <string_view>
#include <vector>

#include "render/canvas.hpp"
#include "render/scene.hpp"

namespace tickhall::detail {

/// Null for what a stack lacks.
struct Widgets {
  const NameTag* name_tag = nullptr;
  std::string_view name;
  const Ring* ring = nullptr;
  const Icon* icon = nullptr;
  const Text* text = nullptr;
  const Bar* bar = nullptr;
  const Scoreboard* scoreboard = nullptr;
  const Panel* panel = nullptr;
  /// The width in points at which its text wraps, or 0.
  float wrap = 0;

  /// Leaves out those that are hidden for being full or empty.
  static Widgets of(const World& world, Entity entity);
};

struct HudContext {
  Canvas& canvas;
  const World& world;
  const Scene& scene;
  unsigned sheet = 0;
};

/// Has button signs show the device of that player, or of the one who leads this screen.
void use_signs_of(const HudContext& context, Entity avatar);
void draw_panel_box(Canvas& canvas, const Panel& panel, Rect area, float zoom);

class WidgetStack {
 public:
  /// `zoom` multiplies every size. `align` lines up the widgets, and is not `automatic`.
  WidgetStack(const HudContext& context, const Widgets& widgets, float zoom, Align align, std::uint16_t frame = 0);

  Vec2 size() const { return size_; }
  /// Whether it has nothing but perhaps a panel.
  bool empty() const { return rows_.empty(); }
  void draw(Vec2 corner) const;

 private:
  struct Standing {
    Entity avatar;
    const Player* player = nullptr;
  };

  struct Row {
    Vec2 size;
    void (WidgetStack::*draw)(Rect area) const;
  };

  void break_lines();
  void add_rows();
  Vec2 measure_text() const;
  Vec2 measure_scoreboard();
  TextStyle style(float size, Colour colour, bool bold = true) const;
  TextStyle name_style() const;
  TextStyle text_style() const;
  TextStyle title_style() const;
  Vec2 icon_size() const;
  float left_of(Rect area, float width) const;

  void draw_title(Rect area) const;
  void draw_name(Rect area) const;
  void draw_ring(Rect area) const;
  void draw_text(Rect area) const;
  void draw_bar(Rect area) const;
  void draw_scoreboard(Rect area) const;

  const HudContext& context_;
  Canvas& canvas_;
  Widgets widgets_;
  float zoom_;
  Align align_;
  std::uint16_t frame_;
  std::vector<Standing> standings_;
  std::vector<std::string_view> lines_;
  std::vector<Row> rows_;
  float gap_ = 0;
  Vec2 padding_{0, 0};
  Vec2 content_{0, 0};
  Vec2 size_{0, 0};
};

}  // namespace tickhall::detail
