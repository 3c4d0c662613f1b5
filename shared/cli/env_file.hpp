// Reads the file that TICKHALL_COMPOSE_ENV names: the `.env` of Docker Compose.
//
// Compose takes a $ in that file for the start of a variable, so it would turn the password "$ecret" into none at all.
#pragma once

#include <string>
#include <vector>

#include "platform/platform.hpp"

namespace tickhall::detail {

inline constexpr std::string_view env_file_variable = "TICKHALL_COMPOSE_ENV";

/// Adds the file's TICKHALL_ variables that are not set, and puts back as written those with a $ but no ${. A file that
/// is not there is no error. A password or token that has come out empty is, unless the file leaves it empty.
Status apply_env_file(Environment& environment, std::vector<std::string>& warnings);

}  // namespace tickhall::detail
