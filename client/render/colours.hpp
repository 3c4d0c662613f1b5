// Arithmetic on colours.
#pragma once

#include <algorithm>

#include <glm/vec4.hpp>

#include <tickhall/presentation.hpp>

namespace tickhall::detail {

/// Channels from 0 to 1.
inline glm::vec4 to_floats(Colour colour) { return glm::vec4(colour.r, colour.g, colour.b, colour.a) / 255.0F; }

inline std::uint8_t to_channel(float share) {
  return share > 0 ? static_cast<std::uint8_t>(std::min(share * 255 + 0.501F, 255.0F)) : 0;
}

inline Colour to_colour(glm::vec4 floats) {
  return {to_channel(floats.r), to_channel(floats.g), to_channel(floats.b), to_channel(floats.a)};
}

inline Colour multiply(Colour a, Colour b) {
  const auto product = [](int x, int y) { return static_cast<std::uint8_t>(x * y / 255); };
  return {product(a.r, b.r), product(a.g, b.g), product(a.b, b.b), product(a.a, b.a)};
}

inline Colour blend(Colour from, Colour to, float share) {
  return to_colour(to_floats(from) * (1 - share) + to_floats(to) * share);
}

/// With its alpha multiplied by `share`.
inline Colour faded(Colour colour, float share) { return multiply(colour, {255, 255, 255, to_channel(share)}); }

}  // namespace tickhall::detail
