// What this client's players do by themselves, ahead of any word from the server, as far as it shows.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tickhall/fields.hpp>

namespace tickhall::detail {

/// What a mark such as "[A]" is drawn as: a pad's button, or a key.
struct ButtonSign {
  std::string mark;
  std::string label;
  Colour colour = rgb(0xd5dde5);
  bool key = false;
};
using ButtonSigns = std::vector<ButtonSign>;

/// Each of a pad's buttons as itself.
const ButtonSigns& pad_signs();

/// A widget, or an entry of a list.
struct Spot {
  Entity widget;
  int index = 0;

  friend bool operator==(const Spot&, const Spot&) = default;
};

struct LocalControls {
  struct Seated {
    Entity avatar;
    std::optional<Vec2> aim;     ///< Yaw and pitch.
    std::optional<Vec2> cursor;  ///< In points, if a pad moves the pointer.
    Spot focus;
    ButtonSigns signs = pad_signs();
  };

  std::vector<Seated> seats;
  /// For what is shown to all.
  ButtonSigns signs = pad_signs();
  /// The first entry shown of each list that has been scrolled.
  std::map<Entity, int> first_rows;
  /// Fingers need larger menus.
  float menu_zoom = 1;

  const Seated* of(Entity avatar) const {
    const auto found = std::ranges::find(seats, avatar, &Seated::avatar);
    return found != seats.end() ? &*found : nullptr;
  }
};

inline const ButtonSigns& pad_signs() {
  static const ButtonSigns signs{{"[A]", "A", rgb(0x6fd66f)},
                                 {"[B]", "B", rgb(0xff7a70)},
                                 {"[X]", "X", rgb(0x6cb4ff)},
                                 {"[Y]", "Y", rgb(0xffd75e)},
                                 {"[LB]", "LB"},
                                 {"[RB]", "RB"},
                                 {"[LT]", "LT"},
                                 {"[RT]", "RT"},
                                 {"[LS]", "LS"},
                                 {"[RS]", "RS"},
                                 {"[START]", "START"},
                                 {"[BACK]", "BACK"}};
  return signs;
}

}  // namespace tickhall::detail
