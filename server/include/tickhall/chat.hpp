// Chat, to everyone or to a team. See docs/chat.md.
#pragma once

#include <string>

#include <tickhall/chat_lines.hpp>
#include <tickhall/game.hpp>

namespace tickhall::inline engine {

struct ChatOptions {
  static constexpr Kind tickhall_kind = Kind::resource;

  /// Lets players speak to their Team alone.
  bool teams = false;
  /// May change a line, and returns whether to pass it on. Like a system, it keeps no state.
  bool (*filter)(const Player& speaker, std::string& text) = nullptr;
};

/// A player may say five lines at once, and then one a second.
void add_chat(Game& game, const ChatOptions& options = {});

}  // namespace tickhall::inline engine
