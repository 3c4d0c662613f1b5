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

  /// Queues `action(storage)`. If Action has `apply_all`, that is given each run of them in its place.
  template <class Action>
  void push(Action action) {
    storage_.require_alone();
    if (open_ != &finish<Action> || static_cast<std::size_t>(end_ - free_) < sizeof(Action))
      open(&finish<Action>, sizeof(Action), alignof(Action));
    new (free_) Action(std::move(action));
    free_ += sizeof(Action);
  }

  /// Queues adding a component from a schema, given as its bytes.
  void add_bytes(Entity entity, const TypeInfo& type, const std::byte* value);

  void apply();
  void discard();

 private:
  struct Batch;
  /// Without a storage, it only ends the actions.
  using Finish = void (*)(Batch& batch, Storage* storage);

  /// Actions of one type that follow each other.
  struct Batch {
    Finish finish;
    std::byte* next;  ///< An action that throws stays next, for `discard` to end.
    std::byte* end;
  };

  template <class Action>
  static void finish(Batch& batch, Storage* storage) {
    const std::span<Action> actions(value_at<Action>(batch.next), value_at<Action>(batch.end));
    constexpr bool together = requires { Action::apply_all(*storage, actions); };
    if constexpr (together) {
      if (storage != nullptr) Action::apply_all(*storage, actions);
    }
    for (Action& action : actions) {
      if constexpr (!together) {
        if (storage != nullptr) action(*storage);
      }
      action.~Action();
      batch.next += sizeof(Action);
    }
  }

  /// Starts a batch with room for at least one action.
  void open(Finish finisher, std::size_t size, std::size_t alignment);
  void close();
  void make_room(std::size_t size, std::size_t alignment);

  Storage& storage_;
  std::vector<Batch> batches_;
  Finish open_ = nullptr;  ///< That of the last batch, while it may grow.
  std::vector<std::vector<std::byte>> blocks_;
  std::size_t used_blocks_ = 0;
  std::byte* free_ = nullptr;
  std::byte* end_ = nullptr;
};

}  // namespace tickhall::detail
