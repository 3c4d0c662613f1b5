#include <tickhall/version.hpp>

namespace tickhall {

std::string_view version() { return TICKHALL_VERSION; }

}  // namespace tickhall
