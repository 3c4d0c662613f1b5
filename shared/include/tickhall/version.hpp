// The release that this library belongs to.
#pragma once

#include <string_view>

namespace tickhall {

/// As "major.minor.patch".
std::string_view version();

}  // namespace tickhall
