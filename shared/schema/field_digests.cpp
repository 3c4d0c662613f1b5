#include "schema/field_digests.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include "schema/field_bytes.hpp"

namespace tickhall::detail {
namespace {

std::string layout_text(const Field& field) {
  std::string text = fmt::format("{} {} {}(", field.name, static_cast<int>(field.type), field.size);
  for (const EnumValue& value : field.values) text += fmt::format("{}={},", value.name, value.value);
  for (const Field& member : field.fields) text += layout_text(member);
  return text + ')';
}

std::uint64_t word_of(const std::byte* value, std::uint32_t size) {
  if (size == sizeof(std::uint32_t)) return read_as<std::uint32_t>(value);
  return size == 1 ? read_as<std::uint8_t>(value) : XXH3_64bits(value, size);
}

std::uint64_t stirred(std::uint64_t word) {
  word *= 0xBF58476D1CE4E5B9U;
  return word ^ word >> 29;
}

}  // namespace

FieldDigests::FieldDigests(const World& world) : storage_(storage_of(world)) {
  for (const NativeType& type : native_types(storage_)) {
    const Descriptor& descriptor = *type.descriptor;
    // What the engine's later parts keep for themselves may change with any release.
    if (!descriptor.replicated && !descriptor.name.starts_with(engine_prefix) &&
        descriptor.leaves.size() <= most_leaves && subjects_.size() + descriptor.fields.size() < most_subjects)
      add_type(type);
  }
  sums_.resize(subjects_.size());
  digests_.resize(subjects_.size());
}

void FieldDigests::add_type(const NativeType& type) {
  const Descriptor& descriptor = *type.descriptor;
  Digested& digested = types_.emplace_back(Digested{type, subjects_.size()});
  subjects_.push_back({type, nullptr, descriptor.name});
  for (const Field& field : descriptor.fields) {
    for (const Leaf& leaf : descriptor.leaves) {
      if (leaf.field.offset - field.offset < field.size)
        digested.pieces.push_back({leaf.field.offset, leaf.field.size, subjects_.size()});
    }
    const std::string layout = layout_text(field);
    subjects_.push_back(
        {type, &field,
         fmt::format("{}.{}/{:08x}", descriptor.name, field.name, XXH32(layout.data(), layout.size(), 0))});
  }
  if (descriptor.role == Role::event) digested.cursor = storage_.events(type.id).subscribe();
  if (descriptor.role == Role::component) digested.match = &storage_.match({&type.id, 1}, {});
}

std::vector<std::string> FieldDigests::keys() const {
  std::vector<std::string> keys;
  keys.reserve(subjects_.size());
  for (const Subject& subject : subjects_) keys.push_back(subject.key);
  return keys;
}

void FieldDigests::add_values(const Digested& digested, const Entity* entities, const std::byte* values,
                              std::size_t count) {
  const auto salt = [&](std::size_t row) { return (entities != nullptr ? entities[row].id : 1) * 0x9E3779B97F4A7C15U; };
  for (std::size_t row = 0; row < count; ++row) sums_[digested.presence] += stirred(salt(row));
  const std::size_t stride = digested.type.descriptor->size;
  for (const auto [offset, size, subject] : digested.pieces) {
    std::uint64_t sum = 0;
    for (std::size_t row = 0; row < count; ++row)
      sum += stirred(word_of(values + row * stride + offset, size) ^ salt(row));
    // Not by its offset, which another field could move.
    sums_[subject] += sum * (2 * (offset - subjects_[subject].field->offset) + 1);
  }
}

ByteView FieldDigests::take() {
  std::ranges::fill(sums_, 0);
  for (const Digested& digested : types_) {
    const TypeId id = digested.type.id;
    if (digested.cursor) {
      const EventQueue::Unread events = storage_.events(id).take(*digested.cursor);
      add_values(digested, nullptr, events.data, events.count);
    } else if (digested.match == nullptr) {
      add_values(digested, nullptr, storage_.singleton(id), 1);
    } else {
      std::size_t count = 0;
      for (const Table* table : digested.match->tables) count += table->size();
      if (count > most_entities) continue;
      for (const Table* table : digested.match->tables) {
        const Column* column = table->column(id);
        if (table->size() != 0)
          add_values(digested, table->entities.data(), column != nullptr ? column->values.at(0) : nullptr,
                     table->size());
      }
    }
  }
  std::ranges::transform(sums_, digests_.begin(),
                         [](std::uint64_t sum) { return static_cast<std::uint8_t>(Rng{sum}.next()); });
  return digests_;
}

}  // namespace tickhall::detail
