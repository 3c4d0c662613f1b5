// The encoded blocks of the current frame, so that clients with the same baselines share the work.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "codec/block_codec.hpp"
#include "frame/frame_data.hpp"

namespace tickhall::detail::codec {

/// Some rows of a block, against its values at up to three earlier ticks.
struct SectionKey : BaselineAges {
  std::uint32_t block = 0;
  std::uint32_t node = 1;

  friend bool operator==(const SectionKey&, const SectionKey&) = default;
};

class SectionCache {
 public:
  struct Section {
    const std::uint8_t* bytes = nullptr;
    std::size_t bits = 0;
  };

  /// The frame must last until the next call.
  void start(const FrameData& frame);

  /// From the baselines' ages to the end of the item. Valid until the next call.
  Section get(const SectionKey& key, const NamedBaselines& named);

 private:
  static constexpr std::uint32_t no_entry = ~0U;

  struct Entry {
    SectionKey key;
    std::size_t offset = 0;
    std::size_t bits = 0;
    std::uint32_t next = no_entry;  ///< Of the same block.
  };

  const FrameData* frame_ = nullptr;
  std::vector<std::uint32_t> first_entries_;  ///< By block.
  std::vector<Entry> entries_;
  BitWriter out_;
};

}  // namespace tickhall::detail::codec
