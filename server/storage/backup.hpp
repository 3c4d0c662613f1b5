// Copies of a folder of state.
#pragma once

#include <filesystem>

#include <tickhall/error.hpp>

namespace tickhall::detail {

/// Safe while a server runs on `state`: each room gets a whole save. `backup` must not exist yet, and appears only when
/// it is complete. Returns the number of files.
Result<std::size_t> back_up_state(const std::filesystem::path& state, const std::filesystem::path& backup);

/// Fails if a server is using `state`. What that held is moved into a folder inside it, which is returned unless there
/// was nothing.
Result<std::filesystem::path> restore_state(const std::filesystem::path& backup, const std::filesystem::path& state);

}  // namespace tickhall::detail
