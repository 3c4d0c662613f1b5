#include "ui/text_entry.hpp"

#include <array>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr int keys_across = 12;
constexpr int letter_rows = 4;
/// Between them the layers have every printable ASCII character, and the first has all that an address needs.
constexpr std::array<std::string_view, 2> key_layers{"1234567890.:qwertyuiop[]asdfghjkl;'\\zxcvbnm,-_/=",
                                                     "!@#$%^&*().:QWERTYUIOP{}ASDFGHJKL`\"|ZXCVBNM<>~?+"};

enum class WideKey : std::uint8_t { shift, space, erase, done };
constexpr std::array<std::string_view, 4> wide_key_labels{"Shift", "Space", "Erase", "Done"};
constexpr int wide_key_span = keys_across / wide_key_labels.size();

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

std::string masked(std::string_view secret) {
  std::string dots;
  for (const char byte : secret) dots += continues_character(byte) ? "" : "\u2022";
  return dots;
}

TextEntry::Outcome TextEntry::update(const UiInput& input) {
  if (input.cancel()) return Outcome::cancelled;
  type(input.raw.typed);
  for (const Key key : input.raw.key_strokes) {
    if (key == SDL_SCANCODE_BACKSPACE) erase();
  }
  if (input.enter() || input.raw.pressed(Control::start)) return Outcome::done;
  if (!prompt_.keys_shown) return Outcome::typing;
  if (input.raw.pressed(Control::x)) erase();
  if (input.raw.pressed(Control::y)) shifted_ = !shifted_;
  move(input.steps());

  if (input.pointer_moved() || input.raw.mouse.clicked) {
    for (const Keycap& key : lay_out(input.screen).keys) {
      if (!key.area.contains(input.pointer())) continue;
      column_ = key.column;
      row_ = key.row;
      if (input.raw.mouse.clicked) return press_selected();
    }
    // A mouse alone has no other way out.
    if (input.raw.mouse.clicked && !lay_out(input.screen).panel.contains(input.pointer())) return Outcome::cancelled;
  }
  return input.raw.pressed(Control::a) ? press_selected() : Outcome::typing;
}

std::string TextEntry::shown_text() const { return prompt_.secret ? masked(text()) : text(); }

TextEntry::Layout TextEntry::lay_out(Vec2 screen) const {
  constexpr float pitch = 54;
  constexpr float gap = 6;
  constexpr float padding = 28;
  constexpr float keys_top = 152;
  const Vec2 size{keys_across * pitch - gap + 2 * padding, keys_top + (letter_rows + 1) * pitch - gap + padding};
  Layout layout{.panel{(screen.x - size.x) / 2, (screen.y - size.y) / 2 - 20, size.x, size.y}};
  layout.field = {layout.panel.x + padding, layout.panel.y + 80, size.x - 2 * padding, 52};
  for (int row = 0; row <= letter_rows; ++row) {
    const int span = row == letter_rows ? wide_key_span : 1;
    for (int column = 0; column < keys_across; column += span) {
      const std::string_view label = row == letter_rows
                                         ? wide_key_labels[column / span]
                                         : key_layers[int{shifted_}].substr(row * keys_across + column, 1);
      const Rect area{layout.field.x + static_cast<float>(column) * pitch,
                      layout.panel.y + keys_top + static_cast<float>(row) * pitch,
                      static_cast<float>(span) * pitch - gap, pitch - gap};
      layout.keys.push_back({std::string(label), area, column, row, row == row_ && column / span == column_ / span});
    }
  }
  return layout;
}

void TextEntry::move(GridSteps steps) {
  column_ = (column_ + steps.right * (row_ == letter_rows ? wide_key_span : 1) + keys_across) % keys_across;
  row_ = (row_ + steps.down + letter_rows + 1) % (letter_rows + 1);
}

TextEntry::Outcome TextEntry::press_selected() {
  if (row_ < letter_rows) {
    type(key_layers[int{shifted_}].substr(row_ * keys_across + column_, 1));
    return Outcome::typing;
  }
  const auto key = static_cast<WideKey>(column_ / wide_key_span);
  if (key == WideKey::shift) shifted_ = !shifted_;
  if (key == WideKey::space) type(" ");
  if (key == WideKey::erase) erase();
  return key == WideKey::done ? Outcome::done : Outcome::typing;
}

void TextEntry::type(std::string_view text) {
  while (!text.empty()) {
    const std::string_view character = first_sequence(text);
    if (prompt_.text.size() + character.size() > prompt_.max_bytes) return;
    if (is_printable(character)) prompt_.text += character;
    text.remove_prefix(character.size());
  }
}

void TextEntry::erase() {
  std::string& text = prompt_.text;
  while (!text.empty() && continues_character(text.back())) text.pop_back();
  if (!text.empty()) text.pop_back();
}

}  // namespace tickhall::detail
