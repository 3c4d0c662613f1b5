// Changes that wait for the end of a system, in pooled memory.
#pragma once

#include <memory>
#include <vector>

#include <tickhall/detail/storage.hpp>

namespace tickhall::detail {

class CommandBuffer {
 public:
  explicit CommandBuffer(Storage& storage) : storage_(storage) {}
  ~CommandBuffer() { discard(); }
  CommandBuffer(const CommandBuffer&) = delete;
  CommandBuffer& operator=(const CommandBuffer&) = delete;

  Storage& storage() const { return storage_; }

  /// Queues `action(storage)`.
  template <class Action>
  void push(Action action) {
    std::byte* payload = allocate(sizeof(Action), alignof(Action));
    new (payload) Action(std::move(action));
    // Field by field: copying a whole Command would wait for the two stores that had just built it.
    Command& command = commands_.emplace_back();
    command.payload = payload;
    command.finish = [](std::byte* bytes, Storage* storage) {
      Action& queued = *value_at<Action>(bytes);
      if (storage != nullptr) queued(*storage);
      queued.~Action();
    };
  }

  /// Queues adding a component from a schema, given as its bytes.
  void add_bytes(Entity entity, const TypeInfo& type, const std::byte* value);

  void apply();
  void discard();

 private:
  struct Command {
    std::byte* payload;
    void (*finish)(std::byte* payload, Storage* storage);  ///< Without a storage, it only frees the payload.
  };

  std::byte* allocate(std::size_t size, std::size_t alignment) {
    const auto padding = [&] { return -reinterpret_cast<std::uintptr_t>(free_.data()) & (alignment - 1); };
    if (free_.size() < padding() + size) [[unlikely]] {
      next_block(size + alignment);
    }
    std::byte* payload = free_.data() + padding();
    free_ = free_.subspan(padding() + size);
    return payload;
  }
  void next_block(std::size_t size);

  Storage& storage_;
  std::vector<Command> commands_;
  std::size_t finished_ = 0;
  std::vector<std::vector<std::byte>> blocks_;
  std::size_t used_blocks_ = 0;
  std::span<std::byte> free_;
};

}  // namespace tickhall::detail
