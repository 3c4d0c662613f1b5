#include "recording/save_file.hpp"

#include "recording/payloads.hpp"
#include "recording/wire_parts.hpp"
#include "wire/recording_generated.h"

namespace tickhall::detail {

Result<Bytes> encode_save(const SaveFile& save) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<wire::SavedClaim>> claims;
  claims.reserve(save.claims.size());
  for (const SaveFile::Claim& claim : save.claims)
    claims.push_back(wire::CreateSavedClaimDirect(builder, &claim.token_hash, &claim.seats));
  ChunkPacker packer;
  Bytes file;
  Status packed = packer.pack(ChunkKind::match, save.tick, save.tick, encode_match(save.match), file);
  if (packed)
    packed = packer.pack(ChunkKind::save, save.tick, save.tick,
                         parts::finished(builder, wire::CreateSavedRoomDirect(builder, &claims)), file);
  if (packed) packed = packer.pack(ChunkKind::checkpoint, save.tick, save.tick, save.checkpoint, file);
  if (!packed) return packed.error();
  return file;
}

Result<SaveFile> read_save(ChunkFile& file) {
  Result<RecordingHeader> match = read_match(file, "save");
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
      save.claims.push_back({parts::bytes(claim.token_hash()), {claim.seats()->begin(), claim.seats()->end()}});
  });
  if (!valid) return Error{"its list of seats is malformed"};
  return save;
}

bool has_later_format(ChunkFile& file) { return file.at(0).value_or(Chunk{}).version > recording_version; }

}  // namespace tickhall::detail
