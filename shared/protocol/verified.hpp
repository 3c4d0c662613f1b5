// Reads a small FlatBuffer that came from outside.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <flatbuffers/flatbuffers.h>

#include <tickhall/bytes.hpp>

namespace tickhall::detail {

/// Holds an aligned copy, because the verifier checks alignment only relative to the start of the buffer.
template <class Root, std::size_t Capacity>
class Verified {
 public:
  explicit Verified(ByteView bytes) {
    if (bytes.empty() || bytes.size() > Capacity) return;
    std::memcpy(copy_.data(), bytes.data(), bytes.size());
    flatbuffers::Verifier verifier(copy_.data(), bytes.size());
    if (verifier.VerifyBuffer<Root>(nullptr)) root_ = flatbuffers::GetRoot<Root>(copy_.data());
  }
  Verified(const Verified&) = delete;
  Verified& operator=(const Verified&) = delete;

  explicit operator bool() const { return root_ != nullptr; }
  const Root* operator->() const { return root_; }

 private:
  alignas(8) std::array<std::uint8_t, Capacity> copy_;
  const Root* root_ = nullptr;
};

}  // namespace tickhall::detail
