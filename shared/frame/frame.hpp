// The replicated world at one tick: quantised, immutable, and sharing all that is unchanged with its neighbours.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "frame/entity_view.hpp"
#include "frame/pool.hpp"

namespace tickhall::detail {

namespace codec {
struct FrameData;
}

/// Copying costs one atomic increment. Copies may be read, kept and dropped on any thread.
class Frame {
 public:
  /// No frame: only `operator bool` may be used.
  Frame();
  explicit Frame(codec::Ref<codec::FrameData> data);
  Frame(const Frame& other);
  Frame(Frame&& other) noexcept;
  Frame& operator=(const Frame& other);
  Frame& operator=(Frame&& other) noexcept;
  ~Frame();

  explicit operator bool() const { return static_cast<bool>(data_); }

  Tick tick() const;
  const FrameSchema& schema() const;

  /// Entities with at least one replicated component.
  std::size_t entity_count() const;
  std::optional<EntityView> find(Entity entity) const;
  /// In order of index.
  void each(const std::function<void(const EntityView&)>& visit) const;
  /// The replicated singletons, as the components of one entity.
  std::optional<EntityView> singletons() const;

  /// The replicated events of this tick.
  std::size_t event_count() const;
  EventView event(std::size_t index) const;

  const codec::FrameData& data() const { return *data_; }

 private:
  codec::Ref<codec::FrameData> data_;
};

/// Where two frames first disagree. `component` is empty if the entity itself is missing on one side, and `field` if
/// the component is. Values are JSON, or "absent" and "present".
struct FrameDifference {
  Entity entity;  ///< `Entity{}` for a singleton or an event.
  std::string component;
  std::string field;
  std::string left;
  std::string right;
};

/// What to make of components and events that only the right frame's schema has.
enum class NewTypes : std::uint8_t { differ, are_ignored };

/// Components are matched by name and fields by path, so the schemas may differ. Ticks are not compared.
std::optional<FrameDifference> first_difference(const Frame& left, const Frame& right,
                                                NewTypes new_types = NewTypes::differ);

}  // namespace tickhall::detail
