#include "recording/recorded_parcels.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "recording/payloads.hpp"

namespace tickhall::detail {
namespace {

namespace fs = std::filesystem;

using Lacking = std::map<Digest, CatalogueEntry>;

Lacking by_hash(const Catalogue& catalogue) {
  Lacking all;
  for (const CatalogueEntry& entry : catalogue) all.emplace(entry.hash, entry);
  return all;
}

/// Calls `take` with each parcel of the file that is lacking. Returns the last chunk, unless all were found before it.
Chunk search_chunks(ChunkFile& file, Lacking& lacking, const auto& take) {
  Chunk last;
  for (auto chunk = file.next(0); chunk && !lacking.empty(); chunk = file.next(chunk->end())) {
    last = *chunk;
    if (chunk->kind != ChunkKind::parcel) continue;
    Result<Bytes> bytes = file.payload(*chunk);
    if (const SharedParcel parcel = bytes ? make_parcel(*std::move(bytes)) : nullptr;
        parcel && lacking.erase(parcel->hash) != 0)
      take(parcel);
  }
  return last;
}

SharedParcel checked_parcel(Bytes bytes, const CatalogueEntry& entry) {
  const SharedParcel parcel = make_parcel(std::move(bytes));
  return parcel->hash == entry.hash ? parcel : nullptr;
}

SharedParcel parcel_beside(const fs::path& recording, const CatalogueEntry& entry) {
  Result<Bytes> bytes = read_file(parcel_file(parcel_folder_of(recording.parent_path()), entry.hash), entry.size);
  return bytes ? checked_parcel(*std::move(bytes), entry) : nullptr;
}

Status append_parcels(const fs::path& recording, const Lacking& lacking, const Chunk& last, const fs::path& copy) {
  std::error_code code;
  fs::resize_file(copy, last.end(), code);
  if (code) return file_error("write", copy, code);
  std::ofstream out(copy, std::ios::binary | std::ios::app);
  ChunkPacker packer(last);
  for (const auto& [hash, entry] : lacking) {
    const SharedParcel parcel = parcel_beside(recording, entry);
    if (!parcel) {
      return Error{fmt::format("{} needs {}, which is missing or damaged", quote(recording.generic_string()),
                               quote(parcel_file(parcel_folder_of(recording.parent_path()), hash).generic_string()))};
    }
    Bytes chunk;
    if (Status packed = packer.pack(ChunkKind::parcel, {}, {}, parcel->bytes, chunk); !packed) return packed;
    out << text_of(chunk);
  }
  return out.flush() ? Status() : file_error("write", copy);
}

}  // namespace

std::map<Digest, SharedParcel> find_recorded_parcels(const fs::path& recording, const Catalogue& catalogue,
                                                     ParcelCache* cache) {
  std::map<Digest, SharedParcel> found;
  Lacking lacking = by_hash(catalogue);
  if (Result<ChunkFile> file = ChunkFile::open(recording))
    search_chunks(*file, lacking, [&](const SharedParcel& parcel) { found[parcel->hash] = parcel; });
  for (const auto& [hash, entry] : lacking) {
    SharedParcel parcel = parcel_beside(recording, entry);
    if (!parcel && cache != nullptr) parcel = checked_parcel(cache->find(entry).value_or(Bytes()), entry);
    if (parcel) found[hash] = std::move(parcel);
  }
  return found;
}

bool needs_parcel_folder(const fs::path& recording) {
  Result<ChunkFile> file = ChunkFile::open(recording);
  const Result<RecordingHeader> header = file ? read_match(*file, "recording") : file.error();
  return header && bytes_of_parcels(header->catalogue) > max_parcel_bytes_in_recording;
}

Status pack_recording(const fs::path& recording, const fs::path& copy) {
  Result<ChunkFile> file = ChunkFile::open(recording);
  if (!file) return file.error();
  const Result<RecordingHeader> header = read_match(*file, "recording");
  if (!header)
    return Error{fmt::format("cannot pack {}: {}", quote(recording.generic_string()), header.error().message)};
  Lacking lacking = by_hash(header->catalogue);
  const Chunk last = search_chunks(*file, lacking, [](const SharedParcel&) {});

  const fs::path partial = fs::path(copy) += ".partial";
  std::error_code code;
  fs::remove(partial, code);
  fs::copy_file(recording, partial, code);
  if (!code) fs::permissions(partial, fs::perms::owner_write, fs::perm_options::add, code);
  Status status = code              ? file_error("write", copy, code)
                  : lacking.empty() ? Status()
                                    : append_parcels(recording, lacking, last, partial);
  if (status) fs::rename(partial, copy, code);
  if (status && code) status = file_error("write", copy, code);
  if (!status) fs::remove(partial, code);
  return status;
}

}  // namespace tickhall::detail
