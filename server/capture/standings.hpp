// Reads from a world who may know of an entity, and remembers that for a while after the entity is destroyed.
#pragma once

#include <optional>
#include <vector>

#include <tickhall/detail/storage.hpp>
#include <tickhall/tick.hpp>

#include "frame/standing.hpp"

namespace tickhall::detail::codec {

class Standings final : public DestroyObserver {
 public:
  /// It remembers the last so many entities, or those of so many ticks if that is more.
  static constexpr std::size_t least_remembered = 4096;
  static constexpr std::int64_t remembered_ticks = 120;

  explicit Standings(Storage& storage);

  void set_tick(Tick tick) { tick_ = tick; }

  /// Nothing for an entity that has been forgotten, unless it may have been a secret: that one is shown to no one.
  std::optional<Standing> of(Entity entity);

  /// Calls `visit` for an entity and then for each that it is attached to.
  template <class Visit>
  void each_upwards(Entity entity, Visit visit) {
    for (int link = 0; entity && link < max_veiling_links; ++link) {
      const std::optional<Standing> standing = of(entity);
      if (!standing) return;
      visit(*standing);
      entity = standing->parent;
    }
  }

  /// Appends the living entities that are attached, at any remove, to one that is not for everyone.
  void find_veiled(std::vector<Entity>& veiled);

 private:
  struct Grave {
    Standing standing;
    Tick dug;
    std::uint64_t earlier = 0;  ///< The number of the grave before it in the same slot.
  };

  struct Plot {
    std::uint64_t newest = 0;         ///< Graves are numbered from 1.
    std::uint32_t secrets_below = 0;  ///< No later generation of this slot has been a secret that is now forgotten.
  };

  void destroying(Entity entity) override;
  Standing read(Entity entity);
  Audience audience_of(const Table& table);
  const Grave* find_grave(Entity entity) const;
  Grave& grave(std::uint64_t number) { return graves_[number % graves_.size()]; }
  void make_room();
  bool any_secrets();

  template <class T>
  const T* get(Entity entity, std::optional<TypeId> type) const {
    return type ? value_at<T>(storage_.get(entity, *type)) : nullptr;
  }

  Storage& storage_;
  std::optional<TypeId> position_;
  std::optional<TypeId> owner_;
  std::optional<TypeId> team_;
  std::optional<TypeId> visibility_;
  std::optional<TypeId> attached_;
  std::vector<Audience> table_audiences_;

  Tick tick_;
  std::vector<Grave> graves_;  ///< A ring.
  std::vector<Plot> plots_;    ///< By slot.
  std::uint64_t oldest_ = 1;
  std::uint64_t next_ = 1;
  bool buried_secrets_ = false;
};

}  // namespace tickhall::detail::codec
