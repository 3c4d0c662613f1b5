#include "game/offers.hpp"

#include <utility>

#include <tickhall/presentation.hpp>
#include <tickhall/replication.hpp>

namespace tickhall::detail {
namespace {

Entity owner_of_widget(const World& world, Entity entity) {
  const Owner* owner = world.get<Owner>(entity);
  return owner != nullptr ? owner->avatar : entity;
}

std::uint16_t team_of_widget(const World& world, Entity entity) {
  const Team* team = world.get<Team>(world.has<Team>(entity) ? entity : owner_of_widget(world, entity));
  return team != nullptr ? team->id : 0;
}

bool is_shown_to(const World& world, Entity entity, Entity avatar) {
  if (const OnlyFor* only = world.get<OnlyFor>(entity); only != nullptr && only->avatar != avatar) return false;
  const Visibility* visibility = world.get<Visibility>(entity);
  if (visibility == nullptr || visibility->to == VisibleTo::everyone || owner_of_widget(world, entity) == avatar)
    return true;
  const std::uint16_t team = team_of_widget(world, entity);
  return visibility->to == VisibleTo::team && team != 0 && team == team_of_widget(world, avatar);
}

}  // namespace

bool is_offered(const World& world, Entity widget, Entity avatar) {
  const MenuItem* item = world.get<MenuItem>(widget);
  return item != nullptr && item->enabled && world.has<Menu>(item->menu) && is_shown_to(world, widget, avatar) &&
         is_shown_to(world, item->menu, avatar);
}

bool accept_choice(World& world, Chose& choice) {
  const Entity widget = choice.widget;
  if (!is_offered(world, widget, choice.sender)) return false;
  const Chose sent = std::exchange(choice, {.widget = widget, .sender = choice.sender});
  if (world.has<PushButton>(widget)) return true;
  if (world.has<Toggle>(widget)) {
    world.edit<Toggle>(widget)->on = choice.on = sent.on;
    return true;
  }
  if (const ListBox* list = world.get<ListBox>(widget)) {
    if (sent.index < 0 || std::cmp_greater_equal(sent.index, list->entries.size())) return false;
    world.edit<ListBox>(widget)->selected = choice.index = sent.index;
    return true;
  }
  const TextField* field = world.get<TextField>(widget);
  if (field == nullptr || sent.text.size() > field->max_bytes) return false;
  world.edit<TextField>(widget)->text = choice.text = sent.text;
  return true;
}

}  // namespace tickhall::detail
