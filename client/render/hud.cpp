#include "render/hud.hpp"

#include <algorithm>
#include <tuple>

#include <tickhall/aim.hpp>
#include <tickhall/widgets.hpp>

#include "render/cameras.hpp"
#include "render/colours.hpp"
#include "render/lens.hpp"
#include "render/menus.hpp"
#include "render/widgets.hpp"

namespace tickhall::detail {
namespace {

Rect in_points(Rect pixels, const Canvas& canvas) { return detail::in_points(pixels, canvas.scale()); }

void draw_posed(Canvas& canvas, const WidgetStack& stack, Vec2 corner, const Keyframe& key) {
  canvas.transform(corner + stack.size() / 2.0F, Vec2(key.scale), key.colour);
  stack.draw(corner);
  canvas.transform();
}

/// Every entity that has one of these widgets and is not on the screen, once each.
template <class... Kinds>
std::vector<Entity> floating_entities(const World& world) {
  std::vector<Entity> entities;
  const auto gather = [&](Entity entity, const auto&) { entities.push_back(entity); };
  (world.each<const Kinds, Not<OnScreen>, Not<Menu>, Not<MenuItem>>(gather), ...);
  std::ranges::sort(entities);
  entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
  return entities;
}

/// A clip on an entity that is itself drawn is meant for that, not for its name or its health.
ClipPose floating_pose(const HudContext& context, Entity entity) {
  const World& world = context.world;
  if (world.has<Shape>(entity) || world.has<Model>(entity) || world.has<Sprite>(entity)) return {};
  return pose_of(world, entity, context.scene.moment);
}

struct Floater {
  Entity entity;
  /// The point that the stack stands on.
  Vec2 foot;
  float metres = 0;
  bool has_panel = false;
  bool shows_name = false;
  /// Points by which it is raised, to keep its name clear of others.
  float lift = 0;
};

bool shows_in_view(const HudContext& context, Entity entity, std::size_t view) {
  const auto* only = context.world.get<OnlyFor>(entity);
  return only == nullptr || std::ranges::any_of(context.scene.seats, [&](const SeatArea& seat) {
           return seat.avatar == only->avatar && seat.view == view;
         });
}

std::optional<Floater> locate(const HudContext& context, const Lens& lens, Entity entity, std::optional<Walls>& walls) {
  const World& world = context.world;
  if (lens.view.first_person && entity == lens.view.avatar) return {};
  Floating floating;
  if (const auto* tag = world.get<NameTag>(entity)) floating.height = tag->height;
  if (const auto* own = world.get<Floating>(entity)) floating = *own;
  const std::optional<Stance> place = place_of(world, floating.over ? floating.over : entity);
  if (!place) return {};

  // Up the screen rather than up the world, which a camera that looks down would flatten.
  const Vec3 point = place->position + floating_pose(context, entity).key.offset + lens.up * floating.height;
  const std::optional<Vec2> pixel = lens.project(point);
  const Rect& area = lens.view.pixels;
  const float slack = 60 * context.canvas.scale();
  const Rect near_view{area.x - slack, area.y - slack, area.width + 2 * slack, area.height + 2 * slack};
  if (!pixel || !near_view.contains(*pixel)) return {};
  if (world.has<HiddenByWalls>(entity)) {
    if (!walls) walls.emplace(world, context.scene.moment);
    // From the entity, whose own shape is then no obstacle. A name over a low wall would give its player away.
    const Vec3 seen_from = lens.perspective ? lens.view.eye.position
                                            : lens.ray_through(lens.project(place->position).value_or(*pixel)).origin;
    if (walls->free_share(place->position, seen_from) < 1) return {};
  }
  return Floater{entity, *pixel / context.canvas.scale() + floating.offset,
                 glm::distance(point, lens.view.eye.position), world.has<Panel>(entity),
                 entity != lens.view.avatar && world.has<NameTag>(entity) && world.has<Player>(entity)};
}

/// How far `area` must rise to clear `taken`. The lift grows over the last few points of a sideways approach, so that
/// names slide past each other.
float lift_over(Rect area, std::span<const Rect> taken) {
  constexpr float approach = 12;
  const float bottom = area.y + area.height;
  float lift = 0;
  for (const Rect& other : taken) {
    const float gap = std::max(other.x - area.x - area.width, area.x - other.x - other.width);
    if (gap >= approach || other.y + other.height <= area.y - lift || other.y >= bottom - lift) continue;
    lift = std::max(lift, (bottom - other.y) * std::min(1 - gap / approach, 1.0F));
  }
  return lift;
}

/// Stacks names that would overlap, and leaves out those that would end up too far from their players. Local players
/// come first, and the rest by id, so that the order holds from frame to frame.
void separate_names(const HudContext& context, std::span<Floater> floaters) {
  constexpr float highest_lift = 70;
  std::vector<Floater*> named;
  for (Floater& floater : floaters) {
    if (floater.shows_name && !floater.has_panel) named.push_back(&floater);
  }
  std::ranges::sort(named, {}, [&](const Floater* one) {
    return std::pair(std::ranges::count(context.scene.seats, one->entity, &SeatArea::avatar) == 0, one->entity);
  });
  std::vector<Rect> taken;  // From the lowest up.
  for (Floater* floater : named) {
    const Widgets widgets = Widgets::of(context.world, floater->entity);
    const Vec2 size = WidgetStack(context, widgets, zoom_for(context.scene.views.size()), Align::centre).size();
    Rect area{floater->foot.x - size.x / 2, floater->foot.y - size.y, size.x, size.y};
    const float lift = lift_over(area, taken);
    floater->shows_name = lift <= highest_lift;
    if (!floater->shows_name) continue;
    floater->lift = lift;
    area.y -= lift;
    taken.insert(std::ranges::upper_bound(taken, area.y, std::greater{}, &Rect::y), area);
  }
}

void draw_floater(const HudContext& context, const Lens& lens, const Floater& floater) {
  const Sky& sky = context.scene.sky;
  ClipPose pose = floating_pose(context, floater.entity);
  Widgets widgets = Widgets::of(context.world, floater.entity);
  if (sky.fog_end > 0) pose.key.colour = faded(pose.key.colour, 3 * (1 - floater.metres / sky.fog_end));
  if (!floater.shows_name) widgets.name_tag = nullptr;

  const WidgetStack stack(context, widgets, zoom_for(context.scene.views.size()), Align::centre, pose.frame);
  Vec2 corner = floater.foot - stack.size() * Vec2{0.5F, 1} - Vec2{0, floater.lift};
  if (floater.has_panel) {
    const Rect area = in_points(lens.view.pixels, context.canvas);
    const Vec2 low{area.x + 8, area.y + 8};
    corner = glm::max(low, glm::min(corner, low + Vec2{area.width, area.height} - 16.0F - stack.size()));
  }
  draw_posed(context.canvas, stack, corner, pose.key);
}

void draw_floating(const HudContext& context) {
  const std::vector<Entity> entities =
      floating_entities<NameTag, Ring, Icon, Text, Bar, Scoreboard, Panel>(context.world);
  const std::vector<View>& views = context.scene.views;
  std::vector<Floater> floaters;
  std::optional<Walls> walls;
  for (std::size_t view = 0; view < views.size(); ++view) {
    const Lens lens(views[view]);
    use_signs_of(context, views[view].avatar);
    floaters.clear();
    for (const Entity entity : entities) {
      if (!shows_in_view(context, entity, view)) continue;
      if (const std::optional<Floater> floater = locate(context, lens, entity, walls)) floaters.push_back(*floater);
    }
    // Nearest last, and panels over all the rest.
    std::ranges::sort(floaters, {},
                      [](const Floater& one) { return std::tuple(one.has_panel, -one.metres, one.entity); });
    if (views.size() > 1) context.canvas.clip(in_points(lens.view.pixels, context.canvas));
    const std::span<Floater> drawn = std::span(floaters).last(std::min(floaters.size(), max_stacks));
    separate_names(context, drawn);
    for (const Floater& floater : drawn) draw_floater(context, lens, floater);
  }
  if (views.size() > 1) context.canvas.clip(std::nullopt);
}

/// Shrinks a stack that is larger than its room, down to half. Text that would get hard to read wraps instead. An empty
/// panel is a backdrop, and is left to spill over.
WidgetStack fitted(const HudContext& context, Widgets widgets, float zoom, Align align, std::uint16_t frame,
                   Vec2 room) {
  WidgetStack stack(context, widgets, zoom, align, frame);
  const float excess = std::max(stack.size().x / room.x, stack.size().y / room.y);
  if (!(excess > 1) || stack.empty()) return stack;
  constexpr float least_legible = 16;
  if (widgets.text && widgets.wrap == 0 &&
      stack.size().x / room.x > std::clamp(widgets.text->size / least_legible, 1.0F, 2.0F)) {
    constexpr float beside_text = 80;
    widgets.wrap = std::max(room.x / zoom - beside_text, 1.0F);
    return fitted(context, widgets, zoom, align, frame, room);
  }
  return {context, widgets, zoom / std::min(excess, 2.0F), align, frame};
}

void draw_anchored(const HudContext& context, const Widgets& widgets, const OnScreen& place, const ClipPose& pose,
                   Rect area, float zoom) {
  const int column = static_cast<int>(place.anchor) % 3;
  const int row = static_cast<int>(place.anchor) / 3;
  const Align align = column == 0 ? Align::left : column == 1 ? Align::centre : Align::right;
  const float margin = hud_margin * zoom;
  const Vec2 room = Vec2{area.width, area.height} - 2 * margin;
  const WidgetStack stack = fitted(context, widgets, zoom, align, pose.frame, room);
  const Vec2 spare = room - stack.size();
  const Vec2 offset = place.offset + Vec2{pose.key.offset.x, -pose.key.offset.y};
  draw_posed(context.canvas, stack, Vec2{area.x, area.y} + margin + spare * Vec2(column, row) / 2.0F + offset * zoom,
             pose.key);
}

void draw_on_screen(const HudContext& context) {
  const auto& [canvas, world, scene, sheet] = context;
  std::vector<std::pair<std::int8_t, Entity>> layers;
  world.each<const OnScreen, Not<Menu>>(
      [&](Entity entity, const OnScreen& place) { layers.emplace_back(place.layer, entity); });
  std::ranges::sort(layers);

  std::size_t drawn = 0;
  for (const auto& [layer, entity] : layers) {
    Rect area{0, 0, canvas.size().x, canvas.size().y};
    float zoom = 1;
    const auto* only = world.get<OnlyFor>(entity);
    use_signs_of(context, only != nullptr ? only->avatar : Entity{});
    if (only != nullptr) {
      const auto seat = std::ranges::find(scene.seats, only->avatar, &SeatArea::avatar);
      if (seat == scene.seats.end()) continue;
      area = in_points(seat->pixels, canvas);
      zoom = zoom_for(scene.seats.size());
    }
    if (++drawn > max_stacks) return;
    draw_anchored(context, Widgets::of(world, entity), *world.get<OnScreen>(entity),
                  pose_of(world, entity, scene.moment), area, zoom);
  }
}

void draw_dividers(const HudContext& context) {
  const std::vector<View>& views = context.scene.views;
  const BoxStyle line{rgb(0x060c12)};
  const Vec2 window = context.canvas.size();
  const Rect last =
      in_points(split_area(context.scene.window, views.size() == 2 ? 1 : 3, views.size()), context.canvas);
  if (last.x > 0) context.canvas.box({last.x - 1.5F, 0, 3, window.y}, line);
  if (last.y > 0) context.canvas.box({0, last.y - 1.5F, window.x, 3}, line);
  if (views.size() != 3) return;
  // Three players leave a quarter over.
  const Scoreboard standings{.size = 24};
  draw_anchored(context, {.scoreboard = &standings}, {.anchor = Anchor::centre}, {}, last, 1);
}

void draw_crosshairs(const HudContext& context) {
  for (const View& view : context.scene.views) {
    const auto* cross = context.world.get<Crosshair>(view.avatar);
    if (cross == nullptr) continue;
    const Rect area = in_points(view.pixels, context.canvas);
    const Vec2 centre{area.x + area.width / 2, area.y + area.height / 2};
    for (const Vec2 arm : {Vec2{1, 0}, Vec2{-1, 0}, Vec2{0, 1}, Vec2{0, -1}}) {
      const Vec2 from = centre + arm * cross->gap;
      context.canvas.line(from, from + arm * cross->length, 4, faded({0, 0, 0, cross->colour.a}, 0.5F));
      context.canvas.line(from, from + arm * cross->length, 2, cross->colour);
    }
  }
}

void draw_cursors(const HudContext& context) {
  constexpr std::array colours{rgb(0xffffff), rgb(0xffd75e), rgb(0x6cb4ff), rgb(0xff7a70)};
  std::size_t number = 0;
  for (const LocalControls::Seated& seat : context.scene.controls.seats) {
    const Colour colour = colours.at(number++ % colours.size());
    if (!seat.cursor) continue;
    context.canvas.ring(*seat.cursor, 13, 6, 1, {0, 0, 0, 150});
    context.canvas.ring(*seat.cursor, 11.5F, 3, 1, colour);
    context.canvas.circle(*seat.cursor, 2, colour);
  }
}

}  // namespace

void draw_hud(Canvas& canvas, const World& world, const Scene& scene, unsigned sheet) {
  const HudContext context{canvas, world, scene, sheet};
  draw_floating(context);
  if (scene.views.size() > 1) draw_dividers(context);
  draw_crosshairs(context);
  draw_on_screen(context);
  draw_menus(context);
  draw_cursors(context);
}

}  // namespace tickhall::detail
