#include "recording/save_file.hpp"

#include <array>
#include <cstring>

#include "recording/payloads.hpp"
#include "recording/wire_parts.hpp"
#include "wire/recording_generated.h"

namespace tickhall::detail {
namespace {

constexpr std::size_t longest_saved_word = 80;

flatbuffers::Offset<wire::SavedProfile> write_profile(flatbuffers::FlatBufferBuilder& builder, const Profile& profile) {
  std::vector<flatbuffers::Offset<wire::SavedPart>> saved;
  saved.reserve(profile.parts.size());
  for (const auto& [component, json] : profile.parts)
    saved.push_back(wire::CreateSavedPartDirect(builder, component.c_str(), json.c_str()));
  return wire::CreateSavedProfileDirect(builder, profile.player_id.c_str(), profile.name.c_str(),
                                        static_cast<std::uint32_t>(profile.seat), profile.revision, profile.stamp,
                                        &saved);
}

/// `allowance` bounds the JSON of all profiles, which could share one long string.
Profile read_profile(const wire::SavedProfile& saved, std::size_t& allowance) {
  Profile profile{parts::text(saved.player_id(), longest_saved_word),
                  parts::text(saved.name(), longest_saved_word),
                  saved.revision(),
                  saved.stamp(),
                  {},
                  SeatId{saved.seat()}};
  parts::each(saved.parts(), [&](const wire::SavedPart& part) {
    std::string& json = profile.parts[parts::text(part.component(), longest_saved_word)];
    json = parts::text(part.json(), allowance);
    allowance -= json.size();
  });
  return profile;
}

/// The verifier checks only the alignment of a vector's length, so the ids are copied out.
std::map<Entity, Entity> read_renumbered(const wire::SavedRoom& room) {
  std::map<Entity, Entity> renumbered;
  std::array<std::uint64_t, 2> pair{};
  for (std::size_t at = 0; at < flatbuffers::VectorLength(room.renumbered()) / 2; ++at) {
    std::memcpy(pair.data(), room.renumbered()->Data() + at * sizeof pair, sizeof pair);
    renumbered[{pair[0]}] = {pair[1]};
  }
  return renumbered;
}

}  // namespace

Result<Bytes> encode_save(const SaveFile& save) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<wire::SavedClaim>> claims;
  claims.reserve(save.claims.size());
  for (const SaveFile::Claim& claim : save.claims)
    claims.push_back(wire::CreateSavedClaimDirect(builder, &claim.token_hash, &claim.seats, claim.player_id.c_str(),
                                                  claim.commands_taken));
  std::vector<flatbuffers::Offset<wire::SavedProfile>> profiles;
  profiles.reserve(save.profiles.size());
  for (const Profile& profile : save.profiles) profiles.push_back(write_profile(builder, profile));
  std::vector<std::uint64_t> renumbered;
  if (save.origin) {
    for (const auto& [first, now] : save.origin->renumbered) renumbered.insert(renumbered.end(), {first.id, now.id});
  }
  const auto room = wire::CreateSavedRoomDirect(builder, &claims, &profiles, save.origin != nullptr, &renumbered);
  ChunkPacker packer(save_version);
  Bytes file;
  Status packed = packer.pack(ChunkKind::match, save.tick, save.tick, encode_match(save.match), file);
  if (packed) packed = packer.pack(ChunkKind::save, save.tick, save.tick, parts::finished(builder, room), file);
  if (packed) packed = packer.pack(ChunkKind::checkpoint, save.tick, save.tick, save.checkpoint, file);
  if (packed && save.origin) packed = packer.pack(ChunkKind::checkpoint, {}, {}, save.origin->checkpoint, file);
  if (!packed) return packed.error();
  return file;
}

Result<SaveFile> read_save(ChunkFile& file) {
  Result<RecordingHeader> match = read_match(file, "save", save_version);
  if (!match) return match.error();
  Chunk chunk = file.at(0).value_or(Chunk{});
  const auto next_payload = [&](ChunkKind kind) -> Result<Bytes> {
    chunk = file.at(chunk.end()).value_or(Chunk{});
    return chunk.kind == kind ? file.payload(chunk) : Error{"a chunk is missing or damaged"};
  };
  const Result<Bytes> room = next_payload(ChunkKind::save);
  Result<Bytes> checkpoint = room ? next_payload(ChunkKind::checkpoint) : room.error();
  if (!checkpoint) return checkpoint.error();

  SaveFile save{*std::move(match), chunk.first, {}, *std::move(checkpoint)};
  const auto* stored = parts::verified<wire::SavedRoom>(*room);
  bool valid = stored != nullptr;
  parts::each(valid ? stored->claims() : nullptr, [&](const wire::SavedClaim& claim) {
    constexpr std::size_t longest_hash = 64;
    valid &= claim.seats() != nullptr && claim.seats()->size() <= max_seats_per_connection &&
             flatbuffers::VectorLength(claim.token_hash()) <= longest_hash;
    if (valid)
      save.claims.push_back({parts::bytes(claim.token_hash()),
                             {claim.seats()->begin(), claim.seats()->end()},
                             parts::text(claim.player_id(), longest_saved_word),
                             claim.commands_taken()});
  });
  std::size_t allowance = room->size();
  parts::each(valid ? stored->profiles() : nullptr,
              [&](const wire::SavedProfile& profile) { save.profiles.push_back(read_profile(profile, allowance)); });
  if (!valid) return Error{"its list of seats is malformed"};
  if (!stored->has_origin()) return save;
  Result<Bytes> origin = next_payload(ChunkKind::checkpoint);
  if (!origin) return origin.error();
  save.origin = std::make_shared<MatchOrigin>(MatchOrigin{*std::move(origin), read_renumbered(*stored)});
  return save;
}

bool has_later_format(ChunkFile& file) { return file.at(0).value_or(Chunk{}).version > save_version; }

}  // namespace tickhall::detail
