// The container of recordings and saves: compressed chunks, each with its own checksums.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>
#include <tickhall/tick.hpp>

namespace tickhall::detail {

/// As in schemas/recording.fbs.
enum class ChunkKind : std::uint8_t { match, checkpoint, key_ticks, ticks, index, end, save, parcel };

inline constexpr std::uint64_t chunk_header_bytes = 48;
inline constexpr std::uint64_t max_chunk_bytes = std::uint64_t{1} << 30;

struct Chunk {
  ChunkKind kind = ChunkKind::match;
  Tick first;
  Tick last;
  std::uint16_t version = 0;
  std::uint64_t offset = 0;
  std::uint64_t previous = 0;
  std::uint32_t stored_size = 0;
  std::uint32_t raw_size = 0;
  std::uint64_t payload_hash = 0;

  std::uint64_t end() const { return offset + chunk_header_bytes + stored_size; }
  bool has_ticks() const { return kind == ChunkKind::key_ticks || kind == ChunkKind::ticks; }
};

/// Turns payloads into the bytes of one file.
class ChunkPacker {
 public:
  explicit ChunkPacker(std::uint16_t version) : version_(version) {}
  /// To go on from the last chunk of a file.
  explicit ChunkPacker(const Chunk& last) : version_(last.version), offset_(last.end()), previous_(last.offset) {}

  /// Appends the next chunk to `out`. Fails on a payload over the limit.
  Status pack(ChunkKind kind, Tick first, Tick last, ByteView payload, Bytes& out);

  /// Where the next chunk will start.
  std::uint64_t offset() const { return offset_; }

 private:
  std::uint16_t version_;
  std::uint64_t offset_ = 0;
  std::uint64_t previous_ = 0;
};

class ChunkFile {
 public:
  static Result<ChunkFile> open(const std::filesystem::path& path);

  std::uint64_t size() const { return size_; }

  /// Looks again at a file that may have grown, and says whether it has.
  bool grew();

  /// The chunk that starts here, if its header is intact. Its payload may reach past the end of the file.
  std::optional<Chunk> at(std::uint64_t offset);

  /// The first chunk at or after `offset` with an intact header, unless the file ends inside it.
  std::optional<Chunk> next(std::uint64_t offset);

  /// Checked, unpacked, and aligned for FlatBuffers.
  Result<Bytes> payload(const Chunk& chunk);

 private:
  ChunkFile() = default;
  bool read(std::uint64_t offset, std::span<std::uint8_t> into);
  std::optional<Chunk> search(std::uint64_t offset);

  std::ifstream file_;
  std::uint64_t size_ = 0;
};

}  // namespace tickhall::detail
