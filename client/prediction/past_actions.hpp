// Each avatar's Actions as the last frame had them.
//
// A use that changes them, as a last grenade does, reaches a client together with that change.
#pragma once

#include <map>

#include <tickhall/character_data.hpp>
#include <tickhall/ecs.hpp>

namespace tickhall::detail {

class PastActions {
 public:
  explicit PastActions(const World& world) : world_(world) {}

  /// An action that the avatar did not have then is taken from the present. Null if it is in neither.
  const Action* find(Entity avatar, std::size_t index) const {
    if (const auto past = lists_.find(avatar); past != lists_.end() && index < past->second.list.size())
      return &past->second.list[index];
    const auto* present = world_.get<Actions>(avatar);
    return present != nullptr && index < present->list.size() ? &present->list[index] : nullptr;
  }

  void catch_up() {
    std::erase_if(lists_, [&](const auto& past) { return !world_.has<Actions>(past.first); });
    world_.each<const Actions>([&](Entity avatar, const Actions& actions) { lists_[avatar] = actions; });
  }

 private:
  const World& world_;
  std::map<Entity, Actions> lists_;
};

}  // namespace tickhall::detail
