#include "faults/fault.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace tickhall::detail {

std::string Fault::signature() const {
  // One cause makes many values differ, and which is first is a matter of chance.
  if (kind == Kind::rerun || kind == Kind::resume) return std::string(kind_name());
  std::string words = subject;
  if (fatal()) std::erase_if(words, [](char letter) { return (letter >= '0' && letter <= '9') || letter == '-'; });
  return fmt::format("{} {} {}", kind_name(), fatal() ? system.value_or("") : "", words);
}

std::string Fault::headline() const {
  switch (kind) {
    case Kind::rule:
      return fmt::format("the rule {} is broken", quote(subject));
    case Kind::nan:
      return fmt::format("{} is not a number", subject);
    case Kind::growth:
      return fmt::format("entities with {} keep growing in number: {}", subject, detail);
    case Kind::thrown:
      return "the game throws: " + subject;
    case Kind::crash:
      return "the game crashes: " + subject;
    case Kind::endless:
      return "a tick does not end";
    case Kind::rerun:
      return fmt::format("a second run of the same inputs differs in {}: {}", subject, detail);
    case Kind::resume:
      break;
  }
  return fmt::format("a match that is saved and resumed differs in {}: {}", subject, detail);
}

std::string Fault::place() const {
  std::string text = fmt::format("tick {}", tick.value);
  if (entity) text += fmt::format(", entity {}", entity.id);
  if (system) text += system->empty() ? ", before the systems, as seats or pads changed" : ", system " + *system;
  return text;
}

}  // namespace tickhall::detail
