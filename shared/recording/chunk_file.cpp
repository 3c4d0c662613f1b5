#include "recording/chunk_file.hpp"

#include <cstring>
#include <memory>

#include <fmt/format.h>
#include <xxhash.h>
#include <zstd.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "wire/recording_generated.h"

namespace tickhall::detail {
namespace {

constexpr std::string_view marker_text = "TkHl";
constexpr std::uint32_t chunk_marker = 0x6C486B54;
constexpr int compression_level = 3;

static_assert(sizeof(wire::ChunkHeader) == chunk_header_bytes);
static_assert(static_cast<int>(wire::ChunkKind::parcel) == static_cast<int>(ChunkKind::parcel));

std::uint64_t hash_header(const wire::ChunkHeader& header, std::uint64_t offset) {
  return XXH3_64bits_withSeed(&header, sizeof header - sizeof(std::uint64_t), offset);
}

/// One for each thread rather than each file: it holds about a megabyte, and a server has hundreds of files open.
ZSTD_CCtx* compressor() {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  return context.get();
}

}  // namespace

Status ChunkPacker::pack(ChunkKind kind, Tick first, Tick last, ByteView payload, Bytes& out) {
  if (payload.size() > max_chunk_bytes) return Error{"a chunk is larger than the limit of 1 GiB"};
  const std::size_t start = out.size();
  const std::size_t room = ZSTD_compressBound(payload.size());
  out.resize(start + chunk_header_bytes + room);
  std::uint8_t* stored = out.data() + start + chunk_header_bytes;
  const std::size_t size = payload.empty() ? 0
                                           : ZSTD_compressCCtx(compressor(), stored, room, payload.data(),
                                                               payload.size(), compression_level);
  if (ZSTD_isError(size) != 0) return Error{fmt::format("cannot compress a chunk: {}", ZSTD_getErrorName(size))};

  const auto header_with = [&](std::uint64_t payload_hash, std::uint64_t header_hash) {
    return wire::ChunkHeader(chunk_marker, version_, static_cast<wire::ChunkKind>(kind), 0, first.value, last.value,
                             static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(payload.size()), previous_,
                             payload_hash, header_hash);
  };
  const std::uint64_t payload_hash = XXH3_64bits(stored, size);
  const wire::ChunkHeader header = header_with(payload_hash, hash_header(header_with(payload_hash, 0), offset_));
  std::memcpy(out.data() + start, &header, sizeof header);
  out.resize(start + chunk_header_bytes + size);
  previous_ = offset_;
  offset_ += chunk_header_bytes + size;
  return {};
}

Result<ChunkFile> ChunkFile::open(const std::filesystem::path& path) {
  std::error_code code;
  if (!std::filesystem::is_regular_file(path, code)) {
    return Error{
        fmt::format("cannot read {}: {}", quote(path.generic_string()), code ? code.message() : "it is not a file")};
  }
  ChunkFile file;
  // Reads are scattered, and the file may grow, so a buffer would only be in the way.
  file.file_.rdbuf()->pubsetbuf(nullptr, 0);
  file.file_.open(path, std::ios::binary);
  if (!file.file_) return file_error("read", path);
  file.grew();
  return file;
}

bool ChunkFile::grew() {
  file_.clear();
  const std::streamoff end = file_.seekg(0, std::ios::end).tellg();
  if (end <= static_cast<std::streamoff>(size_)) return false;
  size_ = end;
  return true;
}

bool ChunkFile::read(std::uint64_t offset, std::span<std::uint8_t> into) {
  if (offset > size_ || into.size() > size_ - offset) return false;
  file_.clear();
  file_.seekg(static_cast<std::streamoff>(offset));
  return static_cast<bool>(file_.read(reinterpret_cast<char*>(into.data()), static_cast<std::streamsize>(into.size())));
}

std::optional<Chunk> ChunkFile::at(std::uint64_t offset) {
  wire::ChunkHeader header;
  if (!read(offset, {reinterpret_cast<std::uint8_t*>(&header), sizeof header})) return std::nullopt;
  if (header.marker() != chunk_marker || header.header_hash() != hash_header(header, offset) ||
      header.first_tick() > header.last_tick())
    return std::nullopt;
  return Chunk{static_cast<ChunkKind>(header.kind()),
               {header.first_tick()},
               {header.last_tick()},
               header.version(),
               offset,
               header.previous(),
               header.stored_size(),
               header.raw_size(),
               header.payload_hash()};
}

std::optional<Chunk> ChunkFile::search(std::uint64_t offset) {
  constexpr std::uint64_t window = 64 * 1024;
  Bytes bytes;
  for (; offset < size_; offset += window) {
    bytes.resize(std::min(window + marker_text.size() - 1, size_ - offset));
    if (!read(offset, bytes)) break;
    const std::string_view text = text_of(bytes);
    for (std::size_t found = text.find(marker_text); found != std::string_view::npos;
         found = text.find(marker_text, found + 1)) {
      if (const std::optional<Chunk> chunk = at(offset + found)) return chunk;
    }
  }
  return std::nullopt;
}

std::optional<Chunk> ChunkFile::next(std::uint64_t offset) {
  std::optional<Chunk> chunk = at(offset);
  if (!chunk) chunk = search(offset);
  return chunk && chunk->end() <= size_ ? chunk : std::nullopt;
}

Result<Bytes> ChunkFile::payload(const Chunk& chunk) {
  const auto damaged = [&](const char* how) {
    return Error{fmt::format("the chunk at byte {} {}", chunk.offset, how)};
  };
  if (chunk.end() > size_) return damaged("is cut short");
  if (chunk.raw_size > max_chunk_bytes) return damaged("is larger than the limit of 1 GiB");
  Bytes stored(chunk.stored_size);
  if (!read(chunk.offset + chunk_header_bytes, stored)) return damaged("cannot be read");
  if (XXH3_64bits(stored.data(), stored.size()) != chunk.payload_hash) return damaged("fails its checksum");
  // A zstd block takes at least 3 bytes and gives at most 128 KiB, so a small file cannot claim a large size.
  if (chunk.raw_size > (stored.size() / 3) * (std::uint64_t{128} << 10)) return damaged("claims an impossible size");
  Bytes raw(chunk.raw_size);
  if (ZSTD_decompress(raw.data(), raw.size(), stored.data(), stored.size()) != raw.size())
    return damaged("does not unpack");
  return raw;
}

}  // namespace tickhall::detail
