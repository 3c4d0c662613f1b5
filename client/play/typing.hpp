// A line that a player types for the game: into the chat, or into a text field.
#pragma once

#include <optional>

#include <tickhall/client.hpp>
#include <tickhall/widgets.hpp>

#include "ui/text_entry.hpp"

namespace tickhall::detail {

class Typing {
 public:
  void open_chat(int slot, bool to_team, bool keys_shown);
  void open_field(int slot, Entity widget, const TextField& field, bool keys_shown);

  /// With `teams`, Tab changes whom a line of chat is for.
  Status update(const UiInput& input, bool teams, Client& client);
  /// Sends `text`, or with nothing gives up.
  Status finish(const std::optional<std::string>& text, Client& client);

  /// Nothing unless someone is typing.
  const std::optional<TextEntry>& entry() const { return entry_; }
  bool chatting() const { return entry_ && !widget_; }

 private:
  std::optional<TextEntry> entry_;
  int slot_ = 0;
  Entity widget_;  ///< None for the chat.
  bool to_team_ = false;
};

}  // namespace tickhall::detail
