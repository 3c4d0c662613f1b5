// Reads one component of this build from the server's version of it, exactly and without waiting for its tick.
#pragma once

#include <optional>

#include "frame/entity_view.hpp"
#include "mirror/translation.hpp"
#include "schema/native.hpp"

namespace tickhall::detail {

template <class T>
class ComponentReader {
 public:
  explicit ComponentReader(const FrameSchema& schema) : type_(schema.find(T::tickhall_name)) {
    if (type_) translation_.emplace(schema[*type_], descriptor_of<T>());
  }

  bool read(const EntityView& entity, T& out) const {
    const auto value = type_ ? entity.find(*type_) : std::nullopt;
    return value && read(*value, out);
  }

  bool read(const ValueView& value, T& out) const {
    if (value.type != type_) return false;
    translation_->read(value.lanes, value.stride, reinterpret_cast<std::byte*>(&out));
    return true;
  }

 private:
  std::optional<TypeIndex> type_;
  std::optional<codec::Translation> translation_;
};

}  // namespace tickhall::detail
