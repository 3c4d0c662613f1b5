// The encoded blocks of the current frame, so that clients with the same baselines share the work.
#pragma once

#include <optional>
#include <vector>

#include "snapshot/block_codec.hpp"
#include "snapshot/frame_data.hpp"

namespace tickhall::detail::codec {

/// Some rows of a block, against its values `age` and `age + spacing` ticks ago. Either is 0 for no baseline.
struct SectionKey {
  std::uint32_t block = 0;
  std::uint32_t node = 1;
  std::uint32_t age = 0;
  std::uint32_t spacing = 0;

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
  Section get(const SectionKey& key, const Block* newer, const Block* older);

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
