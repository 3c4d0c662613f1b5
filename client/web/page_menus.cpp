#include "web/page_menus.hpp"

namespace tickhall::detail {
namespace {

using emscripten::val;

val describe_item(const World& world, const PlacedMenu::Item& item, Spot focus) {
  const Entity widget = item.spot.widget;
  std::string label;
  std::optional<bool> on;
  if (const auto* button = world.get<PushButton>(widget)) {
    label = button->label.view();
  } else if (const auto* toggle = world.get<Toggle>(widget)) {
    label = toggle->label.view();
    on = toggle->on;
  } else if (const auto* list = world.get<ListBox>(widget)) {
    label = list->entries[item.spot.index].label.view();
    on = list->selected == item.spot.index;
  } else if (const auto* field = world.get<TextField>(widget)) {
    label.append(field->label).append("\t").append(field->text);
  } else if (const auto* text = world.get<Text>(widget)) {
    label = text->text.view();
  }
  val view = val::object();
  view.set("widget", static_cast<double>(widget.id));
  view.set("index", item.spot.index);
  view.set("label", label);
  view.set("on", on ? val(*on) : val::null());
  view.set("offered", item.offered);
  view.set("focused", item.spot == focus);
  return view;
}

}  // namespace

val describe_typing(const LiveMatch& live) {
  const std::optional<TextEntry>& entry = live.controls().entry();
  if (!entry) return val::null();
  val prompt = val::object();
  prompt.set("title", entry->title());
  prompt.set("text", entry->text());
  prompt.set("max_bytes", static_cast<int>(entry->prompt().max_bytes));
  prompt.set("chat", live.controls().chatting());
  return prompt;
}

val describe_menus(const LiveMatch& live) {
  val views = val::array();
  const LocalControls& controls = live.controls().shown();
  if (controls.seats.empty()) return views;
  const World& world = live.client().world();
  const LocalControls::Seated& seat = controls.seats.front();
  for (const PlacedMenu& menu : place_menus(world, Showing{}.window, {&seat.avatar, 1}, controls)) {
    const auto* panel = world.get<Panel>(menu.menu);
    val items = val::array();
    for (const PlacedMenu::Item& item : menu.items) items.call<void>("push", describe_item(world, item, seat.focus));
    val view = val::object();
    view.set("title", std::string(panel != nullptr ? panel->title.view() : ""));
    view.set("modal", menu.modal);
    view.set("items", items);
    views.call<void>("push", view);
  }
  return views;
}

}  // namespace tickhall::detail
