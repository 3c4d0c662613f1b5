#include <algorithm>

#include <tickhall/detail/command_buffer.hpp>

namespace tickhall::detail {

void CommandBuffer::add_bytes(Entity entity, const TypeInfo& type, const std::byte* value) {
  storage_.require_alone();
  close();
  make_room(type.size, 1);
  std::byte* const copy = free_;
  free_ = std::copy_n(value, type.size, copy);
  push([entity, &type, copy](Storage& storage) {
    if (std::byte* added = storage.add(entity, storage.id(type))) std::memcpy(added, copy, type.size);
  });
}

void CommandBuffer::apply() {
  close();
  for (Batch& batch : batches_) batch.finish(batch, &storage_);
  batches_.clear();
  discard();
}

void CommandBuffer::discard() {
  close();
  for (Batch& batch : batches_) batch.finish(batch, nullptr);
  batches_.clear();
  used_blocks_ = 0;
  free_ = end_ = nullptr;
}

void CommandBuffer::open(Finish finisher, std::size_t size, std::size_t alignment) {
  close();
  make_room(size, alignment);
  // Field by field: copying a whole Batch would wait for the stores that had just built it.
  Batch& batch = batches_.emplace_back();
  batch.finish = open_ = finisher;
  batch.next = free_;
}

void CommandBuffer::close() {
  if (std::exchange(open_, nullptr) != nullptr) batches_.back().end = free_;
}

void CommandBuffer::make_room(std::size_t size, std::size_t alignment) {
  constexpr std::size_t block_bytes = 16 * 1024;
  if (static_cast<std::size_t>(end_ - free_) < size + alignment) {
    if (used_blocks_ == blocks_.size()) blocks_.emplace_back();
    std::vector<std::byte>& block = blocks_[used_blocks_++];
    if (block.size() < size + alignment) block.resize(std::max(size + alignment, block_bytes));
    free_ = block.data();
    end_ = free_ + block.size();
  }
  free_ += -reinterpret_cast<std::uintptr_t>(free_) & (alignment - 1);
}

}  // namespace tickhall::detail
