#include "schema/descriptor_codec.hpp"

#include <set>

#include "wire/descriptors_generated.h"

namespace tickhall::detail {
namespace {

using FieldVector = flatbuffers::Vector<flatbuffers::Offset<wire::FieldDescription>>;

/// Bounds what a small buffer can make a reader allocate, since its tables may be shared many times over.
constexpr std::size_t max_parts_in_all = 100'000;

flatbuffers::Offset<FieldVector> encode_fields(flatbuffers::FlatBufferBuilder& builder,
                                               const std::vector<Field>& fields) {
  if (fields.empty()) return {};
  std::vector<flatbuffers::Offset<wire::FieldDescription>> encoded;
  for (const Field& field : fields) {
    std::vector<flatbuffers::Offset<wire::EnumName>> values;
    values.reserve(field.values.size());
    for (const EnumValue& value : field.values) {
      values.push_back(wire::CreateEnumName(builder, builder.CreateSharedString(value.name), value.value));
    }
    const auto name = builder.CreateSharedString(field.name);
    const auto members = encode_fields(builder, field.fields);
    encoded.push_back(wire::CreateFieldDescription(builder, name, static_cast<std::uint8_t>(field.type),
                                                   field.precision, field.bits, field.capacity, field.interpolated,
                                                   values.empty() ? 0 : builder.CreateVector(values), members));
  }
  return builder.CreateVector(encoded);
}

/// One byte too long if it is too long, for lay_out to refuse.
std::string decode_name(const flatbuffers::String* name) {
  return name != nullptr ? std::string(name->string_view().substr(0, max_name_bytes + 1)) : "";
}

std::vector<Field> decode_fields(const FieldVector* encoded) {
  std::vector<Field> fields;
  if (encoded == nullptr) return fields;
  for (const wire::FieldDescription* field : *encoded) {
    fields.push_back({.name = decode_name(field->name()),
                      .type = static_cast<FieldType>(field->type()),
                      .precision = field->precision(),
                      .bits = field->bits(),
                      .capacity = field->capacity(),
                      .interpolated = field->interpolated(),
                      .fields = decode_fields(field->fields())});
    if (field->values() == nullptr) continue;
    for (const wire::EnumName* value : *field->values())
      fields.back().values.push_back({decode_name(value->name()), value->value()});
  }
  return fields;
}

}  // namespace

Bytes encode_descriptors(std::span<const Descriptor* const> descriptors) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<wire::ComponentDescription>> components;
  for (const Descriptor* descriptor : descriptors) {
    const auto name = builder.CreateString(descriptor->name);
    const auto fields = encode_fields(builder, descriptor->fields);
    components.push_back(wire::CreateComponentDescription(
        builder, name, static_cast<std::uint8_t>(descriptor->role), descriptor->replicated,
        static_cast<std::uint8_t>(descriptor->audience), fields, static_cast<std::uint8_t>(descriptor->duty)));
  }
  builder.Finish(wire::CreateDescriptions(builder, builder.CreateVector(components)));
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

Result<std::vector<Descriptor>> decode_descriptors(ByteView bytes) {
  constexpr std::size_t max_bytes = std::size_t{4} << 20;
  if (bytes.size() > max_bytes) return Error{"the component descriptors are larger than 4 MiB"};
  const Bytes aligned(bytes.begin(), bytes.end());
  flatbuffers::Verifier verifier(aligned.data(), aligned.size(), max_field_depth + 4, max_parts_in_all);
  if (!wire::VerifyDescriptionsBuffer(verifier)) return Error{"the component descriptors are damaged"};

  std::vector<Descriptor> descriptors;
  const auto* components = wire::GetDescriptions(aligned.data())->components();
  if (components == nullptr) return descriptors;
  if (components->size() > max_descriptors) return Error{"there are more than 1,024 component descriptors"};
  std::set<std::string> names;
  std::size_t parts = 0;
  for (const wire::ComponentDescription* component : *components) {
    Descriptor descriptor{.name = decode_name(component->name()),
                          .role = static_cast<Role>(component->role()),
                          .replicated = component->replicated(),
                          .audience = static_cast<Audience>(component->audience()),
                          .duty = static_cast<Duty>(component->duty()),
                          .fields = decode_fields(component->fields())};
    if (const Status laid = lay_out(descriptor); !laid) return laid.error();
    if (!names.insert(descriptor.name).second) return Error{"two components are named " + descriptor.name};
    for (const Leaf& leaf : descriptor.leaves) parts += 1 + leaf.field.values.size();
    if (parts > max_parts_in_all) return Error{"the components have more than 100,000 values in all"};
    descriptors.push_back(std::move(descriptor));
  }
  return descriptors;
}

}  // namespace tickhall::detail
