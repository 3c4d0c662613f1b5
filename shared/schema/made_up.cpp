#include "schema/made_up.hpp"

#include <array>

#include "schema/field_bytes.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {
namespace {

constexpr auto sayings =
    std::to_array<std::string_view>({"hello", "good game", "over here", "well played", "one more"});
constexpr auto wild_integers =
    std::to_array<std::int64_t>({-1, -5, -100, 5, 7, 10, 25, 100, 127, 255, 1000, 0x7FFF'FFFF});
constexpr auto wild_floats = std::to_array<float>({0, 0, 1, -1, 1000, -1000, 1e30F});

auto one_of(const auto& choices, Rng& random) {
  return choices[random.below(static_cast<std::uint32_t>(choices.size()))];
}

void make_up_value(const Field& field, std::byte* value, Entity entity, Rng& random, bool wild) {
  if (!field.values.empty()) {
    write_integer(field.type, value, one_of(field.values, random).value);
  } else if (is_integer(field.type)) {
    write_integer(field.type, value, wild ? one_of(wild_integers, random) : random.below(4));
  } else if (is_float(field.type)) {
    const float number = wild ? one_of(wild_floats, random) : random.between(-10, 10);
    field.type == FieldType::float32 ? write_as(value, number) : write_as(value, double{number});
  } else if (field.type == FieldType::boolean) {
    write_as(value, random.chance(0.5F));
  } else if (field.type == FieldType::string) {
    write_string(field, value, wild ? "" : one_of(sayings, random));
  } else if (field.type == FieldType::entity) {
    write_as(value, wild ? Entity{} : entity);
  } else if (field.type == FieldType::array) {
    write_as(value, static_cast<FieldLength>(wild ? random.below(field.capacity + 1) : 1));
  } else if (field.type == FieldType::quaternion) {
    write_as(value, std::array{0.0F, 0.0F, 0.0F, 1.0F});
  }
}

}  // namespace

std::string make_up_command(const Descriptor& command, Entity entity, Rng& random, float wildness) {
  std::vector<std::byte> value(command.size);
  // Now and then all is zero at once, as for a direction of no length.
  if (wildness == 0 || !random.chance(wildness / 4)) {
    for (const Leaf& leaf : command.leaves)
      make_up_value(leaf.field, &value[leaf.field.offset], entity, random, wildness > 0 && random.chance(wildness));
  }
  std::string json;
  append_json(json, without_sender(command), value.data());
  return json;
}

}  // namespace tickhall::detail
