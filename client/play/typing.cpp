#include "play/typing.hpp"

#include <tickhall/chat_lines.hpp>

#include "base/text.hpp"

namespace tickhall::detail {
namespace {

constexpr std::size_t longest_line = 200;
constexpr std::size_t longest_field = 120;

TextEntry::Prompt chat_prompt(bool to_team, std::string text, bool keys_shown) {
  return {.title = to_team ? "To your team" : "To everyone",
          .text = std::move(text),
          .max_bytes = longest_line,
          .keys_shown = keys_shown};
}

}  // namespace

void Typing::open_chat(int slot, bool to_team, bool keys_shown) {
  entry_.emplace(chat_prompt(to_team, "", keys_shown));
  slot_ = slot;
  widget_ = {};
  to_team_ = to_team;
}

void Typing::open_field(int slot, Entity widget, const TextField& field, bool keys_shown) {
  entry_.emplace(TextEntry::Prompt{.title = std::string(field.label.view()),
                                   .text = std::string(field.text.view()),
                                   .max_bytes = std::min<std::size_t>(field.max_bytes, longest_field),
                                   .keys_shown = keys_shown});
  slot_ = slot;
  widget_ = widget;
}

Status Typing::update(const UiInput& input, bool teams, Client& client) {
  if (!entry_) return {};
  if (teams && !widget_ && input.key(SDL_SCANCODE_TAB)) {
    to_team_ = !to_team_;
    entry_.emplace(chat_prompt(to_team_, entry_->text(), entry_->prompt().keys_shown));
  }
  const TextEntry::Outcome outcome = entry_->update(input);
  if (outcome == TextEntry::Outcome::typing) return {};
  return finish(outcome == TextEntry::Outcome::done ? std::optional(entry_->text()) : std::nullopt, client);
}

Status Typing::finish(const std::optional<std::string>& text, Client& client) {
  if (!entry_) return {};
  // What a page hands over has not been through the entry, which leaves out what may not be sent.
  TextEntry clean({.max_bytes = entry_->prompt().max_bytes});
  clean.type(text.value_or(""));
  entry_.reset();
  if (!text) return {};
  if (widget_) return client.send(Chose{.widget = widget_, .text = clean.text()}, slot_);
  return trim(clean.text()).empty() ? Status() : client.send(Say{clean.text(), to_team_}, slot_);
}

}  // namespace tickhall::detail
