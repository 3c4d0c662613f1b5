// Writes replicated values into a client's World, for the types that both know.
#pragma once

#include <optional>
#include <vector>

#include <tickhall/detail/storage.hpp>

#include "frame/block.hpp"
#include "frame/entity_view.hpp"
#include "frame/record.hpp"
#include "mirror/translation.hpp"

namespace tickhall::detail::codec {

class WorldWriter {
 public:
  WorldWriter(const FrameSchema& schema, Storage& storage);

  /// Makes a slot of the world hold exactly this entity, or nothing.
  void set(std::uint32_t slot, const std::optional<EntityView>& view);
  void remove_all();
  void emit(const Record& event);
  void emit_departure(Entity entity, bool destroyed);

  /// Where going from one value to the next needs `set`, because more than blended fields differs. `from` may be null.
  Mask needs_setting(const Block* from, const Block& to, const Mask& rows) const;
  bool needs_setting(const Record& from, const Record& to) const;

  /// Where it is still the same entity, and has not teleported.
  Mask continuous(const Block& from, const Block& to, const Mask& rows) const;
  bool continuous(const Record& from, const Record& to) const;

  /// Writes the blended fields `share` of the way from one value to the other. Of the rows whose values are shared
  /// between the blocks it writes only `stale` ones, and it returns the others.
  Mask blend(std::uint32_t block, const Block& from, const Block& to, const Mask& rows, const Mask& stale,
             double share);
  void blend(std::uint32_t slot, const Record& from, const Record& to, double share);

 private:
  struct Binding {
    TypeId id;
    const TypeInfo* info;
    Role role;
    Translation translation;
  };

  const Binding* binding(TypeIndex type, Role role) const {
    return type < bindings_.size() && bindings_[type] && bindings_[type]->role == role ? &*bindings_[type] : nullptr;
  }
  bool snaps(TypeIndex type) const {
    return type < bindings_.size() && bindings_[type] && bindings_[type]->translation.snaps();
  }

  void spawn(Entity entity);
  void update(Entity entity);
  bool has_room() const;
  void count_growth(Entity entity);
  std::byte* scratch_for(const Binding& binding);
  void blend_value(std::uint32_t slot, const Binding& binding, const Lane* from, std::size_t from_stride,
                   const Lane* to, std::size_t to_stride, double share);
  void blend_strips(std::uint32_t block, const Binding& binding, const Strip& from, const Strip& to, const Mask& rows,
                    double share);

  void blend_vectors(std::uint32_t block, const Binding& binding, const Strip& from, const Strip& to, const Mask& rows,
                     double share);

  Storage& storage_;
  std::vector<std::optional<Binding>> bindings_;  ///< By TypeIndex.
  std::vector<std::optional<TypeIndex>> remote_;  ///< By TypeId.
  std::optional<TypeIndex> teleport_;
  std::uint32_t teleport_lanes_;
  std::vector<std::uint32_t> peak_rows_;  ///< By table.
  std::size_t table_bytes_ = 0;

  std::vector<ValueView> components_;
  std::vector<TypeId> ids_;
  std::vector<std::max_align_t> scratch_;
};

}  // namespace tickhall::detail::codec
