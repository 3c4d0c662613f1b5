#include <algorithm>

#include <tickhall/identity.hpp>

#include "schema/native.hpp"

namespace tickhall {

Ranking detail::ranking_of(const TypeInfo& type, std::size_t offset, int count) {
  const Descriptor* descriptor = descriptor_of(type);
  if (descriptor == nullptr || descriptor->duty != Duty::profile)
    throw UsageError("best_by needs a profile: mark " + std::string(type.name) + " as (profile) in its schema");
  if (count < 1 || std::cmp_greater(count, decltype(Ranking::places)::capacity()))
    throw UsageError("best_by gives from 1 to 32 places");
  const Field& field = *std::ranges::find(descriptor->fields, offset, &Field::offset);
  return {.component = descriptor->name, .field = field.name, .count = static_cast<std::uint8_t>(count)};
}

}  // namespace tickhall
