// Spawning, destroying, adding and removing from inside a system.
#pragma once

#include <tickhall/detail/command_buffer.hpp>

namespace tickhall {

class Commands;

namespace detail {
CommandBuffer& buffer_of(const Commands& commands);
}

/// A system parameter, taken as `Commands&`. Commands apply in order when the system ends; one for an entity that has
/// died meanwhile is dropped.
class Commands {
 public:
  explicit Commands(detail::CommandBuffer& buffer) : buffer_(&buffer) {}

  /// The handle can be stored, or given further commands, at once.
  template <class... Components>
  Entity spawn(Components... components) {
    auto spawn = detail::make_spawn(buffer_->storage(), components...);
    const Entity entity = spawn.entity;
    buffer_->push(std::move(spawn));
    return entity;
  }

  void destroy(Entity entity) { buffer_->push(detail::Doomed{entity}); }

  /// A component that is present is replaced.
  template <class... Components>
  void add(Entity entity, Components... components) {
    buffer_->push([entity, ... values = std::move(components)](detail::Storage& storage) mutable {
      (detail::add_component(storage, entity, values), ...);
    });
  }

  /// Also removes the state components of a destroyed entity.
  template <class... Components>
  void remove(Entity entity) {
    buffer_->push([entity](detail::Storage& storage) { (storage.remove(entity, storage.id<Components>()), ...); });
  }

 private:
  friend detail::CommandBuffer& detail::buffer_of(const Commands& commands);

  detail::CommandBuffer* buffer_;
};

inline detail::CommandBuffer& detail::buffer_of(const Commands& commands) { return *commands.buffer_; }

}  // namespace tickhall
