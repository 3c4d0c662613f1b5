// A room's save as bytes: which match it is, who may come back, and the world.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include <tickhall/ecs/entity.hpp>
#include <tickhall/error.hpp>

#include "recording/chunk_file.hpp"
#include "recording/contents.hpp"
#include "recording/profile.hpp"

namespace tickhall::detail {

/// The world as the game's set-up made it. Beside a later set-up, it shows what has been edited.
struct MatchOrigin {
  Bytes checkpoint;
  /// What its entities are in the match, where that is not themselves.
  std::map<Entity, Entity> renumbered;
};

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
  std::shared_ptr<const MatchOrigin> origin;  ///< May be null.
};

Result<Bytes> encode_save(const SaveFile& save);

/// Safe on any file. All of it must be intact.
Result<SaveFile> read_save(ChunkFile& file);

/// Whether a later release wrote the file, which is then not damaged, however unreadable.
bool has_later_format(ChunkFile& file);

}  // namespace tickhall::detail
