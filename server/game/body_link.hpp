// What characters tell rigid bodies. A game may have either without the other.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include <tickhall/detail/physics.hpp>
#include <tickhall/ecs.hpp>

#include "collision/forms.hpp"

namespace tickhall::detail {

struct BodyForm {
  /// Unless empty, it takes the place of the Body's shape and size.
  motion::Form form;
  /// A Character or a Path moves it, and the body only follows.
  bool driven = false;
};

struct BodyLink {
  static constexpr Kind tickhall_kind = Kind::resource;

  std::function<BodyForm(Entity)> form_of = [](Entity) { return BodyForm{}; };
  /// What characters touch in this tick, once from each side.
  std::vector<Contact> touches;
};

/// By `entity` and then `other`, and the hardest first.
inline void sort_touches(std::vector<Contact>& touches) {
  std::ranges::sort(touches, {},
                    [](const Contact& touch) { return std::tuple(touch.entity, touch.other, -touch.speed); });
}

/// Makes `touching` list what `sorted` has for the entity, and whatever else it lists that `stays`.
template <class Stays>
void update_touching(Entity entity, Touching& touching, std::span<const Contact> sorted, const Emit<Contact>& begin,
                     const Emit<ContactEnded>& end, Stays stays) {
  const auto now = std::ranges::equal_range(sorted, entity, {}, &Contact::entity);
  for (std::size_t index = touching.others.size(); index-- > 0;) {
    const Entity other = touching.others[index];
    if (std::ranges::count(now, other, &Contact::other) != 0 || stays(other)) continue;
    touching.others.erase(index);
    end({entity, other});
  }
  for (const Contact& touch : now) {
    if (touching.others.full() || std::ranges::count(touching.others, touch.other) != 0) continue;
    touching.others.push_back(touch.other);
    begin(touch);
  }
}

}  // namespace tickhall::detail
