// When each row of a column was last written.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tickhall::detail {

/// A listener remembers a stamp, and whatever has a greater one is news to it.
using Stamp = std::uint32_t;

struct Moment {
  Stamp now = 1;     ///< The stamp that writes get.
  Stamp passed = 0;  ///< Every listener has seen this much, so stamps up to it need not be told apart. Below `now`.
};

/// A bit for each row of a chunk.
using ChunkRows = std::uint32_t;
inline constexpr std::uint32_t chunk_rows = 32;
inline constexpr ChunkRows whole_chunk = ~ChunkRows{0};

/// A chunk has one stamp, and a bit for each row that was written then. That is a quarter of a byte for each row, so
/// it stays in the cache. A row gets a stamp of its own only if its chunk is written again before every listener has
/// seen it.
struct Stamps {
  Stamp latest = 0;                    ///< No row is newer.
  std::vector<Stamp> chunks;           ///< No row of the chunk is newer.
  std::vector<ChunkRows> newest_rows;  ///< Those that have their chunk's stamp. Bits past the last row mean nothing.
  Stamp latest_own = 0;                ///< None of `own` is newer.
  std::vector<Stamp> own;              ///< By row, for the others. Whole chunks; where it ends early, 0.

  /// Exact if it is greater than `moment.passed`.
  Stamp of(std::uint32_t row, Moment moment) const {
    const Stamp chunk = chunks[row / chunk_rows];
    if (chunk <= moment.passed || (newest_rows[row / chunk_rows] & bit(row)) != 0) return chunk;
    return row < own.size() ? own[row] : 0;
  }

  void mark(std::uint32_t row, Moment moment) { mark_rows(row / chunk_rows, bit(row), moment); }

  void mark_rows(std::uint32_t chunk, ChunkRows rows, Moment moment) {
    Stamp& stamp = chunks[chunk];
    ChunkRows& newest = newest_rows[chunk];
    // One comparison for passed < stamp < now, and no branch on stamp == now, which scattered writes would mispredict.
    if (stamp - moment.passed - 1 < moment.now - moment.passed - 1) [[unlikely]] {
      keep_own(chunk, newest & ~rows, stamp);
    }
    newest = (newest & -ChunkRows{stamp == moment.now}) | rows;
    latest = stamp = moment.now;
  }

  void mark_range(std::uint32_t first, std::uint32_t count, Moment moment);

  /// Gives a row a stamp that may be an old one: for a value that has moved here.
  void set(std::uint32_t row, Stamp wanted, Moment moment) {
    if (chunks[row / chunk_rows] != wanted) return set_unlike_chunk(row, wanted, moment);
    newest_rows[row / chunk_rows] |= bit(row);
  }

  /// For 64 chunks from `first`, or as many as there are: adds the rows written after `since`, which is a listener's
  /// stamp, and returns a bit for each chunk that was.
  std::uint64_t add_newer(std::uint32_t first, Stamp since, std::span<ChunkRows, 64> rows) const;

  std::size_t capacity() const { return chunks.size() * chunk_rows; }
  void reserve(std::size_t rows);

 private:
  static ChunkRows bit(std::uint32_t row) { return ChunkRows{1} << row % chunk_rows; }

  void keep_own(std::uint32_t chunk, ChunkRows rows, Stamp stamp);
  void set_unlike_chunk(std::uint32_t row, Stamp wanted, Moment moment);
};

}  // namespace tickhall::detail
