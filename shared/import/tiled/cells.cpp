// Reads a tile layer's data in each of Tiled's encodings.
#include <charconv>
#include <cstring>

#include <sodium.h>
#include <zlib.h>
#include <zstd.h>

#include "import/tiled/tiled.hpp"

namespace tickhall::detail::tiled {
namespace {

/// Takes zlib's and gzip's wrapping alike. False unless it gives exactly `out`.
bool inflate_into(ByteView packed, Bytes& out) {
  constexpr int either_header = MAX_WBITS + 32;
  z_stream stream{packed.data(), static_cast<uInt>(packed.size()), 0, out.data(), static_cast<uInt>(out.size())};
  const bool whole = inflateInit2(&stream, either_header) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  return whole && stream.avail_out == 0;
}

/// These give nothing for data that is damaged.
std::vector<std::uint32_t> from_base64(const std::string& text, const std::string& compression, std::size_t count) {
  Bytes bytes(text.size() + 1);
  std::size_t size = 0;
  if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), " \t\r\n", &size, nullptr,
                        sodium_base64_VARIANT_ORIGINAL) != 0)
    return {};
  bytes.resize(size);
  if (!compression.empty()) {
    if (compression != "zlib" && compression != "gzip" && compression != "zstd")
      refuse_file("a layer is compressed with {}; save it with zlib, gzip, zstd or none", quote(compression));
    const Bytes packed = std::exchange(bytes, Bytes(count * sizeof(std::uint32_t)));
    if (compression == "zstd"
            ? ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != bytes.size()
            : !inflate_into(packed, bytes))
      return {};
  }
  std::vector<std::uint32_t> gids(bytes.size() / sizeof(std::uint32_t));
  if (!gids.empty()) std::memcpy(gids.data(), bytes.data(), gids.size() * sizeof(std::uint32_t));
  return gids;
}

std::vector<std::uint32_t> from_csv(std::string_view text) {
  std::vector<std::uint32_t> gids;
  for (const std::string_view field : split(text, ',')) {
    const std::string_view digits = trim(field);
    if (digits.empty()) continue;
    const char* const end = std::to_address(digits.end());
    const auto [stop, fault] = std::from_chars(std::to_address(digits.begin()), end, gids.emplace_back());
    if (stop != end || fault != std::errc()) return {};
  }
  return gids;
}

void add_cells(const Json& layer, const Json& area, Cell first, std::size_t& budget, std::vector<Cell>& cells) {
  constexpr int farthest = 1'000'000;
  const int width = std::clamp(area.value("width", 0), 0, farthest);
  const std::uint64_t count = static_cast<std::uint64_t>(width) * std::clamp(area.value("height", 0), 0, farthest);
  if (count > budget || std::max(std::abs(first.column + 0.0), std::abs(first.row + 0.0)) > farthest)
    refuse_file("its layers have more than 16,777,216 cells, or lie a million cells from the origin");
  budget -= count;
  if (count == 0) return;
  const Json& data = area.at("data");
  const std::vector<std::uint32_t> gids = data.is_array() ? data.get<std::vector<std::uint32_t>>()
                                          : layer.value("encoding", "") == "base64"
                                              ? from_base64(data, layer.value("compression", ""), count)
                                              : from_csv(data.get_ref<const std::string&>());
  if (gids.size() != count)
    refuse_file("layer {} is cut short or damaged: it should have {} cells", quote(layer.value("name", "")), count);
  for (int index = 0; index < std::ssize(gids); ++index) {
    if (gids[index] != 0) cells.push_back({first.column + index % width, first.row + index / width, gids[index]});
  }
}

}  // namespace

std::vector<Cell> cells_of(const Json& layer, std::size_t& budget) {
  std::vector<Cell> cells;
  for (const Json& chunk : member_of(layer, "chunks"))
    add_cells(layer, chunk, {chunk.value("x", 0), chunk.value("y", 0)}, budget, cells);
  // An infinite map's layer that was never painted has neither chunks nor data.
  const Json& data = member_of(layer, "data");
  const bool blank = data.is_null() || (data.is_string() && trim(data.get_ref<const std::string&>()).empty());
  if (!layer.contains("chunks") && !blank) add_cells(layer, layer, {}, budget, cells);
  return cells;
}

}  // namespace tickhall::detail::tiled
