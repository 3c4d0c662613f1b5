#include "faults/checks.hpp"

#include <algorithm>
#include <cmath>

#include "schema/field_bytes.hpp"

namespace tickhall::detail {
namespace {

/// `count` if there is none.
template <class Number>
std::size_t first_nan(const std::byte* first, std::size_t stride, std::size_t count) {
  std::size_t row = 0;
  while (row < count && !std::isnan(read_as<Number>(first + row * stride))) ++row;
  return row;
}

}  // namespace

Checks::Checks(const Simulation& simulation) : simulation_(simulation) {
  for (const NativeType& type : native_types(storage_of(simulation.world()))) {
    Numeric numeric{type};
    if (type.descriptor->role == Role::component)
      numeric.match = &storage_of(simulation.world()).match({&type.id, 1}, {});
    for (const Leaf& leaf : type.descriptor->leaves) {
      const Field& field = leaf.field;
      if (!is_float(field.type) && field.type != FieldType::quaternion) continue;
      const bool wide = field.type == FieldType::float64;
      for (std::uint32_t at = 0; at < field.size; at += wide ? sizeof(double) : sizeof(float))
        numeric.numbers.push_back({&leaf, field.offset + at, wide});
    }
    if (!numeric.numbers.empty() && type.descriptor->role != Role::event) numerics_.push_back(std::move(numeric));
  }
}

std::optional<Fault> Checks::find_nan(const Numeric& numeric, std::span<const Entity> entities,
                                      const std::byte* values) const {
  const Descriptor& descriptor = *numeric.type.descriptor;
  for (const auto [leaf, offset, wide] : numeric.numbers) {
    const std::size_t row = wide ? first_nan<double>(values + offset, descriptor.size, entities.size())
                                 : first_nan<float>(values + offset, descriptor.size, entities.size());
    if (row == entities.size()) continue;
    // The parts of a vector such as Position go together.
    const bool is_vector = leaf->path == "x" || leaf->path == "y" || leaf->path == "z";
    const std::string field =
        descriptor.name + (is_vector ? "" : '.' + leaf->path.substr(0, leaf->path.find_first_of(".[")));
    return Fault{Fault::Kind::nan, field, {}, simulation_.tick(), entities[row]};
  }
  return std::nullopt;
}

std::optional<Fault> Checks::find_nan() const {
  Storage& storage = storage_of(simulation_.world());
  for (const Numeric& numeric : numerics_) {
    if (numeric.match == nullptr) {
      if (auto found = find_nan(numeric, std::array{Entity{}}, storage.singleton(numeric.type.id))) return found;
      continue;
    }
    for (const Table* table : numeric.match->tables) {
      if (table->size() == 0) continue;
      if (auto found = find_nan(numeric, table->entities, table->column(numeric.type.id)->values.at(0))) return found;
    }
  }
  return std::nullopt;
}

std::optional<Fault> Checks::first_fault() const {
  // A rule that compares numbers would be broken by it too, and say less.
  if (std::optional<Fault> fault = find_nan()) return fault;
  for (const Rule& rule : simulation_.rules()) {
    if (const std::optional<Entity> entity = rule.breach(simulation_.world()))
      return Fault{Fault::Kind::rule, rule.name, {}, simulation_.tick(), *entity};
  }
  return std::nullopt;
}

bool Checks::breaks(std::string_view name) const {
  const auto rule = std::ranges::find(simulation_.rules(), name, &Rule::name);
  return rule != simulation_.rules().end() && rule->breach(simulation_.world());
}

}  // namespace tickhall::detail
