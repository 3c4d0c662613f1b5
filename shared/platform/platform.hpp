// The operating system calls that shared and client code need. A port replaces platform.cpp.
#pragma once

#include <cstdio>
#include <filesystem>
#include <span>

namespace tickhall::detail {

/// Waits until what was flushed to `file` is on the disk. Sets errno on failure.
bool sync_to_disk(std::FILE* file);

/// Makes a rename in `folder` last, where the file system can.
void sync_folder(const std::filesystem::path& folder);

/// Whether this process may write to a file or in a folder. Sets errno if not.
bool may_write(const std::filesystem::path& path);

/// A hint, for whole pages that have not been touched yet.
void prefer_huge_pages(std::span<std::byte> memory);

/// The running program, or an empty path if the system does not say.
std::filesystem::path program_path();

}  // namespace tickhall::detail
