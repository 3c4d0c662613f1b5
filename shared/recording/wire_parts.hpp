// Reading FlatBuffers tables whose parts may be missing, and whose bytes may be anything.
#pragma once

#include <string>

#include <flatbuffers/flatbuffers.h>

#include <tickhall/bytes.hpp>

namespace tickhall::detail::parts {

template <class Table>
const Table* verified(ByteView payload) {
  flatbuffers::Verifier verifier(payload.data(), payload.size());
  return verifier.VerifyBuffer<Table>(nullptr) ? flatbuffers::GetRoot<Table>(payload.data()) : nullptr;
}

template <class Table>
Bytes finished(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Table> root) {
  builder.Finish(root);
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

/// Cut at `max_bytes`, because many tables can share one long string.
inline std::string text(const flatbuffers::String* string, std::size_t max_bytes = 4096) {
  return string != nullptr ? std::string(string->string_view().substr(0, max_bytes)) : "";
}

inline Bytes bytes(const flatbuffers::Vector<std::uint8_t>* vector) {
  return vector != nullptr ? Bytes(vector->Data(), vector->Data() + vector->size()) : Bytes();
}

template <class Item, class Visit>
void each(const flatbuffers::Vector<Item>* vector, Visit visit) {
  for (std::size_t index = 0; index < flatbuffers::VectorLength(vector); ++index) visit(*vector->Get(index));
}

}  // namespace tickhall::detail::parts
