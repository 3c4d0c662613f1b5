// What the replay viewer says of one shot.
#pragma once

#include <string>
#include <vector>

#include <tickhall/fields.hpp>

namespace tickhall::detail {

struct ShotCard {
  static constexpr Colour ray_colour = rgb(0xffce3e);
  static constexpr Colour rewound_colour = rgb(0x3dff8a);
  static constexpr Colour real_colour = rgb(0xe060ff);

  std::string verdict;
  std::vector<std::string> details;
  bool hit = false;
};

}  // namespace tickhall::detail
