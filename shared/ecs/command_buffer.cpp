#include <algorithm>

#include <tickhall/detail/command_buffer.hpp>

namespace tickhall::detail {

void CommandBuffer::add_bytes(Entity entity, const TypeInfo& type, const std::byte* value) {
  std::byte* copy = allocate(type.size, 1);
  std::copy_n(value, type.size, copy);
  push([entity, &type, copy](Storage& storage) {
    if (std::byte* added = storage.add(entity, storage.id(type))) std::memcpy(added, copy, type.size);
  });
}

void CommandBuffer::apply() {
  // A command that throws stays unfinished, for discard() to free.
  for (; finished_ < commands_.size(); ++finished_)
    commands_[finished_].finish(commands_[finished_].payload, &storage_);
  discard();
}

void CommandBuffer::discard() {
  for (; finished_ < commands_.size(); ++finished_) commands_[finished_].finish(commands_[finished_].payload, nullptr);
  commands_.clear();
  finished_ = 0;
  used_blocks_ = 0;
  free_ = {};
}

void CommandBuffer::next_block(std::size_t size) {
  constexpr std::size_t block_bytes = 16 * 1024;
  if (used_blocks_ == blocks_.size()) blocks_.emplace_back();
  std::vector<std::byte>& block = blocks_[used_blocks_++];
  if (block.size() < size) block.resize(std::max(size, block_bytes));
  free_ = block;
}

}  // namespace tickhall::detail
