// Values that are laid over a mirror for one frame. A Mirror writes only what changes, so they must come off before it
// is next shown.
#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include <tickhall/art.hpp>
#include <tickhall/character_data.hpp>
#include <tickhall/ecs.hpp>

namespace tickhall::detail {

class Overlay {
 public:
  explicit Overlay(World& world) : world_(world) {}

  /// Inside an `each`, only for a component that the entity has.
  template <class T>
  void put(Entity entity, const T& value) {
    T* shown = world_.edit<T>(entity);
    std::get<Covered<T>>(covered_).emplace_back(entity, shown != nullptr ? std::optional(*shown) : std::nullopt);
    shown != nullptr ? void(*shown = value) : world_.add(entity, value);
  }

  void withdraw() {
    std::apply([this](auto&... kinds) { (uncover(kinds), ...); }, covered_);
  }

 private:
  template <class T>
  using Covered = std::vector<std::pair<Entity, std::optional<T>>>;

  template <class T>
  void uncover(Covered<T>& covered) {
    for (; !covered.empty(); covered.pop_back()) {
      const auto& [entity, value] = covered.back();
      value ? world_.add(entity, *value) : world_.remove<T>(entity);
    }
  }

  World& world_;
  std::tuple<Covered<Position>, Covered<Rotation>, Covered<Posture>, Covered<Animation>, Covered<Aim>,
             Covered<AimCamera>, Covered<Shape>, Covered<Model>, Covered<Glow>, Covered<Emitter>, Covered<UpperBody>>
      covered_;
};

}  // namespace tickhall::detail
