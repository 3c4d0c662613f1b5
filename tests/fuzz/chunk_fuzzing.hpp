// Lets a fuzzer reach what lies behind a file's checksums and compression.
#pragma once

#include <vector>

#include <fuzzer/FuzzedDataProvider.h>

#include "base/files.hpp"
#include "recording/chunk_file.hpp"
#include "support/files.hpp"

namespace tickhall::test {

/// A valid recording or save, of which each input makes a variant.
class ChunkMutator {
 public:
  explicit ChunkMutator(std::string_view golden) {
    detail::ChunkFile file = *detail::ChunkFile::open(source_path(golden));
    for (auto chunk = file.next(0); chunk; chunk = file.next(chunk->end()))
      parts_.push_back({*chunk, *file.payload(*chunk)});
  }

  /// Patches payloads and headers, packs them with good checksums, may damage the result, and writes it to `path`.
  void write(FuzzedDataProvider& input, const std::filesystem::path& path) const {
    std::vector<Part> parts = parts_;
    const bool damage_packed = input.ConsumeIntegralInRange(0, 7) == 7;
    for (int left = input.ConsumeIntegralInRange(0, 8); left > 0; --left) {
      Part& part = parts[input.ConsumeIntegralInRange<std::size_t>(0, parts.size() - 1)];
      switch (input.ConsumeIntegralInRange(0, 15)) {
        case 13:
          part.chunk.kind = static_cast<detail::ChunkKind>(input.ConsumeIntegralInRange(0, 7));
          break;
        case 14:
          part.chunk.first = {input.ConsumeIntegral<std::uint32_t>()};
          break;
        case 15:
          part.chunk.last = {input.ConsumeIntegral<std::uint32_t>()};
          break;
        default:
          patch(input, part.payload);
      }
    }
    detail::ChunkPacker packer(parts.front().chunk.version);
    Bytes file;
    for (const Part& part : parts)
      detail::invariant(!!packer.pack(part.chunk.kind, part.chunk.first, part.chunk.last, part.payload, file),
                        "a chunk packs");
    if (damage_packed) {
      patch(input, file);
      file.resize(file.size() - input.ConsumeIntegralInRange<std::size_t>(0, file.size()));
    }
    detail::invariant(!!detail::write_file(path, file), "the scratch folder is writable");
  }

 private:
  struct Part {
    detail::Chunk chunk;
    Bytes payload;
  };

  static void patch(FuzzedDataProvider& input, Bytes& bytes) {
    if (bytes.empty()) return;
    const auto at = input.ConsumeIntegralInRange<std::size_t>(0, bytes.size() - 1);
    input.ConsumeData(&bytes[at], std::min(input.ConsumeIntegralInRange<std::size_t>(1, 8), bytes.size() - at));
  }

  std::vector<Part> parts_;
};

}  // namespace tickhall::test
