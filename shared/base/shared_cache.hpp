// Lets every room of a process use one copy of a value, for as long as any of them holds it.
#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace tickhall::detail {

template <class Key, class Value>
class SharedCache {
 public:
  /// `value`, unless another of that key is still held.
  std::shared_ptr<Value> share(const Key& key, std::shared_ptr<Value> value) {
    const std::scoped_lock lock(mutex_);
    if (values_.size() >= next_sweep_) {
      std::erase_if(values_, [](const auto& entry) { return entry.second.expired(); });
      next_sweep_ = 2 * values_.size() + 16;
    }
    std::weak_ptr<Value>& known = values_[key];
    if (std::shared_ptr<Value> held = known.lock()) return held;
    known = value;
    return value;
  }

  /// Null unless one of that key is still held.
  std::shared_ptr<Value> find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto known = values_.find(key);
    return known != values_.end() ? known->second.lock() : nullptr;
  }

 private:
  std::mutex mutex_;
  std::map<Key, std::weak_ptr<Value>> values_;
  std::size_t next_sweep_ = 0;
};

}  // namespace tickhall::detail
