// The replicated world as JSON: {"tick": 120, "entities": [{"id": 7, "tick": 120, "Position": {...}}, ...]}.
// Replicated singletons, if there are any, follow under "singletons". The text ends with a line break.
#pragma once

#include <string>

namespace tickhall::detail {

class Frame;
class Replica;

std::string world_json(const Frame& frame);
std::string world_json(const Replica& replica);

}  // namespace tickhall::detail
