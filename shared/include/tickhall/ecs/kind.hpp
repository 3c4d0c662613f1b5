// What a type is to the world. Schemas set it by attribute; a C++ struct says, for example:
//
//   struct Texture {
//     static constexpr Kind tickhall_kind = Kind::state;
//     std::shared_ptr<Pixels> pixels;
//   };
#pragma once

#include <cstdint>

namespace tickhall {

enum class Kind : std::uint8_t {
  component,  ///< A part of an entity. The default. An empty one is a tag, and takes no storage.
  state,      ///< A component that holds a handle. It outlives its entity until removed, and its value is never saved.
  singleton,  ///< World-wide data.
  resource,   ///< A singleton that is never saved: fixed at set-up, or rebuilt from the rest of the world.
  event,      ///< A message between systems.
};

template <class T>
inline constexpr Kind kind_of = [] {
  if constexpr (requires { T::tickhall_kind; }) {
    return T::tickhall_kind;
  } else {
    return Kind::component;
  }
}();

}  // namespace tickhall
