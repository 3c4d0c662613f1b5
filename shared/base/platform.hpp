// The operating system calls that shared and client code need. A port replaces platform.cpp.
#pragma once

#include <cstdio>
#include <filesystem>

namespace tickhall::detail {

/// Waits until what was flushed to `file` is on the disk. Sets errno on failure.
bool sync_to_disk(std::FILE* file);

/// Makes a rename in `folder` last, where the file system can.
void sync_folder(const std::filesystem::path& folder);

/// The running program, or an empty path if the system does not say.
std::filesystem::path program_path();

}  // namespace tickhall::detail
