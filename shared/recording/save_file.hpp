// A room's save as bytes: which match it is, who may come back, and the world.
#pragma once

#include <vector>

#include <tickhall/error.hpp>

#include "recording/chunk_file.hpp"
#include "recording/contents.hpp"
#include "recording/profile.hpp"

namespace tickhall::detail {

struct SaveFile {
  struct Claim {
    Bytes token_hash;
    std::vector<std::uint32_t> seats;
    std::string player_id;
    std::uint32_t commands_taken = 0;
  };

  RecordingHeader match;
  Tick tick;
  std::vector<Claim> claims;
  Bytes checkpoint;
  std::vector<Profile> profiles;
};

Result<Bytes> encode_save(const SaveFile& save);

/// Safe on any file. All of it must be intact.
Result<SaveFile> read_save(ChunkFile& file);

/// Whether a later release wrote the file, which is then not damaged, however unreadable.
bool has_later_format(ChunkFile& file);

}  // namespace tickhall::detail
