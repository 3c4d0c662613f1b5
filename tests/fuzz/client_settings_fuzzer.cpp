// Any text gives an error, or settings that survive being saved and read again.
#include <string>

#include <tickhall/bytes.hpp>

#include "ui/settings.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tickhall::detail;
  if (size < 3) return 0;
  // The input replaces a stretch of a valid file, so that it gets past the JSON parser.
  static const std::string valid = format_client_settings({.recent{{"example.org", "main", "balls"}}});
  std::string text = valid;
  text.replace((data[0] | data[1] << 8) % valid.size(), data[2], tickhall::text_of({data + 3, size - 3}));
  if (const auto settings = parse_client_settings(text)) {
    const auto again = parse_client_settings(format_client_settings(*settings));
    invariant(again && *again == *settings, "settings survive saving");
  }
  return 0;
}
