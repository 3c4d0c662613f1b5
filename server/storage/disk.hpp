// The calls by which saves and recordings reach the disk. Tests override them, to make a disk slow, full or faulty.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "base/files.hpp"
#include "recording/chunk_file.hpp"

namespace tickhall::detail {

struct FileFacts {
  std::uint64_t size = 0;
  std::filesystem::file_time_type written;
};

/// Any call may block for ever, so none is made on a thread that runs rooms or the network. No file stays open between
/// calls: one that has been removed is then noticed, and thousands of rooms need no descriptors.
class Disk {
 public:
  using Path = std::filesystem::path;
  using Visitor = std::function<void(const Path&, const FileFacts&)>;

  virtual ~Disk() = default;

  virtual Status make_folder(const Path& folder);
  /// Makes the file, or replaces what it held.
  virtual Status write(const Path& file, ByteView bytes, Readers readers);
  /// Fails unless the file is there with `size` bytes.
  virtual Status append(const Path& file, std::uint64_t size, ByteView bytes);
  /// Makes what was written to a file outlast a power cut.
  virtual Status sync(const Path& file);
  /// The same for the names in a folder, where the file system can.
  virtual void sync_names(const Path& folder);
  /// Replaces `to`. False if there is no `from`.
  virtual Result<bool> rename(const Path& from, const Path& to);
  /// A file that is not there counts as removed.
  virtual Status remove(const Path& file);
  virtual Result<bool> exists(const Path& path);
  virtual Result<Bytes> read(const Path& file, std::size_t max_bytes);
  virtual Result<ChunkFile> open(const Path& file);
  /// Visits the regular files with that extension, in any order. A folder that is not there has none.
  virtual Status list(const Path& folder, std::string_view extension, const Visitor& visit);
};

}  // namespace tickhall::detail
