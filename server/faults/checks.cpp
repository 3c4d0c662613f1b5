#include "faults/checks.hpp"

#include <algorithm>
#include <cmath>

#include "schema/field_bytes.hpp"

namespace tickhall::detail {

Checks::Checks(const Simulation& simulation) : simulation_(simulation) {
  for (const NativeType& type : native_types(storage_of(simulation.world()))) {
    Numeric numeric{type};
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

std::optional<Fault> Checks::find_nan(std::string_view only) const {
  Storage& storage = storage_of(simulation_.world());
  std::optional<Fault> found;
  for (const Numeric& numeric : numerics_) {
    const Descriptor& descriptor = *numeric.type.descriptor;
    const auto look = [&](Entity entity, const std::byte* value) {
      for (const auto [leaf, offset, wide] : numeric.numbers) {
        if (!(wide ? std::isnan(read_as<double>(value + offset)) : std::isnan(read_as<float>(value + offset))))
          continue;
        std::string field = descriptor.name + '.' + leaf->path.substr(0, leaf->path.find_first_of(".["));
        // The parts of a vector such as Position go together.
        if (leaf->path == "x" || leaf->path == "y" || leaf->path == "z") field = descriptor.name;
        if (!found && (only.empty() || only == field))
          found = {Fault::Kind::nan, field, {}, simulation_.tick(), entity};
      }
    };
    if (descriptor.role == Role::singleton) look({}, storage.singleton(numeric.type.id));
    for (const std::unique_ptr<Table>& table : storage.tables()) {
      const Column* column = table->column(numeric.type.id);
      for (std::uint32_t row = 0; column != nullptr && row < table->size() && !found; ++row)
        look(table->entities[row], column->values.at(row));
    }
    if (found) break;
  }
  return found;
}

std::optional<Fault> Checks::first_fault() const {
  // A rule that compares numbers would be broken by it too, and say less.
  if (std::optional<Fault> fault = find_nan({})) return fault;
  for (const Rule& rule : simulation_.rules()) {
    if (const std::optional<Entity> entity = rule.breach(simulation_.world()))
      return Fault{Fault::Kind::rule, rule.name, {}, simulation_.tick(), *entity};
  }
  return std::nullopt;
}

bool Checks::finds(const Fault& fault) const {
  if (fault.kind == Fault::Kind::nan) return find_nan(fault.subject).has_value();
  const auto rule = std::ranges::find(simulation_.rules(), fault.subject, &Rule::name);
  return rule != simulation_.rules().end() && rule->breach(simulation_.world());
}

}  // namespace tickhall::detail
