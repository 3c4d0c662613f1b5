#include "hunt/play/novelty.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <tickhall/components.hpp>
#include <tickhall/presentation.hpp>

#include "schema/field_bytes.hpp"

namespace tickhall::detail {
namespace {

constexpr std::uint32_t sampled_rows = 16;
constexpr std::size_t sampled_fields = 24;

std::uint64_t combined(std::uint64_t a, std::uint64_t b) { return Rng{Rng{a}.next() ^ b}.next(); }

/// Itself up to 4, and beyond that two steps for each doubling.
std::int64_t magnitude(std::int64_t number) {
  const auto size = number < 0 ? 0 - static_cast<std::uint64_t>(number) : static_cast<std::uint64_t>(number);
  const auto width = static_cast<int>(std::bit_width(size));
  const auto step = static_cast<std::int64_t>(size < 4 ? size : 2 * width - 2 + (size >> (width - 2) & 1));
  return number < 0 ? -step : step;
}

/// Of 3 m near the middle of the world, and larger further out.
std::int64_t cell_of(float metres) {
  const auto cell =
      std::isfinite(metres) ? static_cast<std::int64_t>(std::floor(std::clamp(metres, -1e9F, 1e9F) / 3)) : 0;
  return std::abs(cell) < 8 ? cell : 100 + magnitude(cell);
}

bool is_choice(const Field& field) { return field.type == FieldType::boolean || !field.values.empty(); }

std::int64_t coarse_value(const Field& field, const std::byte* component) {
  const std::byte* value = component + field.offset;
  if (field.type == FieldType::boolean) return static_cast<std::int64_t>(*value);
  if (field.type == FieldType::entity) return read_as<Entity>(value) ? 1 : 0;
  if (field.type == FieldType::array) return magnitude(read_as<FieldLength>(value));
  const std::int64_t number = read_integer(field.type, value);
  // Most of these are ticks, which only ever grow.
  if (field.type == FieldType::uint32 && number > 64) return 64;
  return is_choice(field) ? number : magnitude(number);
}

}  // namespace

bool SeenFeatures::add(Feature feature) {
  char& byte = bits[feature / 8];
  const char with_it = static_cast<char>(byte | 1 << feature % 8);
  return std::exchange(byte, with_it) != with_it;
}

Novelty::Novelty(const World& world, SeenFeatures seen) : storage_(storage_of(world)), seen_(std::move(seen)) {
  // Their values only follow from what the players press, or from the rest of the world.
  World idle;
  idle.use<Input, Teleport, Lifetime, Attendance, PresentationSchema>();
  const std::vector<NativeType> dull = native_types(storage_of(idle));
  for (const NativeType& type : native_types(storage_)) {
    Sampled& sampled = types_.emplace_back(Sampled{type, Rng{types_.size()}.next()});
    if (type.descriptor->role == Role::event) sampled.events_sent = storage_.events(type.id).end();
    if (std::ranges::count(dull, type.info, &NativeType::info) > 0) continue;
    for (const Leaf& leaf : type.descriptor->leaves) {
      const FieldType kind = leaf.field.type;
      const bool tells = type.info == &type_info<Seat>()
                             ? is_choice(leaf.field)
                             : (is_integer(kind) && leaf.field.size <= 4) || kind == FieldType::boolean ||
                                   kind == FieldType::entity || kind == FieldType::array;
      if (tells && sampled.fields.size() < sampled_fields) sampled.fields.push_back(&leaf.field);
    }
  }
}

void Novelty::note(std::uint64_t subject, std::uint64_t value) {
  const auto feature = static_cast<Feature>(combined(subject + context_, value) % SeenFeatures::count);
  if (seen_.add(feature)) found_.push_back(feature);
}

void Novelty::sample_value(const Sampled& sampled, std::uint64_t holder, const std::byte* value) {
  for (const Field* field : sampled.fields)
    note(holder + sampled.name * (2 * field->offset + 1), coarse_value(*field, value));
}

void Novelty::sample_table(const Table& table) {
  std::uint64_t kind = 0;
  for (const Sampled& sampled : types_) kind += table.has(sampled.type.id) ? sampled.name : 0;
  note(kind, magnitude(table.size()));
  const std::uint32_t rows = std::min(table.size(), sampled_rows);
  for (const Sampled& sampled : types_) {
    const Column* column = sampled.fields.empty() ? nullptr : table.column(sampled.type.id);
    for (std::uint32_t row = 0; column != nullptr && row < rows; ++row)
      sample_value(sampled, kind, column->values.at(row));
  }
  const Column* places = table.has(storage_.id<Seat>()) ? table.column(storage_.id<Position>()) : nullptr;
  for (std::uint32_t row = 0; places != nullptr && row < rows; ++row) {
    const auto place = read_as<Position>(places->values.at(row));
    note(~kind, combined(combined(cell_of(place.x), cell_of(place.y)), cell_of(place.z)));
  }
}

void Novelty::sample() {
  context_ = 0;
  for (const Sampled& sampled : types_) {
    for (const Field* field : sampled.fields) {
      if (sampled.type.descriptor->role == Role::singleton && is_choice(*field))
        context_ = combined(context_, coarse_value(*field, storage_.singleton(sampled.type.id)));
    }
  }
  for (Sampled& sampled : types_) {
    if (sampled.type.descriptor->role == Role::singleton) sample_value(sampled, 0, storage_.singleton(sampled.type.id));
    if (sampled.type.descriptor->role != Role::event) continue;
    const std::uint64_t sent = storage_.events(sampled.type.id).end();
    if (std::exchange(sampled.events_sent, sent) != sent) note(sampled.name, 0);
  }
  for (const std::unique_ptr<Table>& table : storage_.tables()) {
    if (table->size() != 0) sample_table(*table);
  }
}

}  // namespace tickhall::detail
