// Whole-file reading and writing, with errors that name the path and the cause.
#pragma once

#include <filesystem>
#include <string>

#include <tickhall/bytes.hpp>
#include <tickhall/error.hpp>

namespace tickhall::detail {

/// Refuses a file of more than `max_bytes` without reading past that.
Result<Bytes> read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// The same, passed through normalise_text.
Result<std::string> read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

/// For output that the user asked for by path, which may be a pipe or a device.
Status write_file(const std::filesystem::path& path, ByteView bytes);

enum class Readers { anyone, owner_only };

/// After a crash or a power cut, `path` holds either all of `bytes` or what it held before.
Status replace_file(const std::filesystem::path& path, ByteView bytes, Readers readers = Readers::anyone);

}  // namespace tickhall::detail
