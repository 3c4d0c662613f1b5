// The names that a schema can have and a C++ header cannot.
#pragma once

#include <string>
#include <string_view>

namespace tickhall::detail {

/// Why a header with this name would not compile, or nothing.
std::string objection_to(std::string_view name);

}  // namespace tickhall::detail
