#include <tickhall/widgets.hpp>

namespace tickhall {

std::string literal(std::string_view text) {
  std::string plain;
  for (const char byte : text) {
    plain += byte == '\t' || byte == '\n' ? ' ' : byte;
    // A word joiner, which has no width.
    if (byte == '[') plain += "\u2060";
  }
  return plain;
}

}  // namespace tickhall
