// Menus of buttons, lists, toggles and text fields. See docs/widgets.md.
#pragma once

#include <string>
#include <string_view>

#include <tickhall/detail/widgets.hpp>

namespace tickhall {

/// For putting a player's name or words into a Text or a label: it looks the same, and no part becomes a button's sign.
std::string literal(std::string_view text);

}  // namespace tickhall
