// The client's own screens: which one is up, what is on it, and what the player asks for. Nothing here draws.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tickhall/end_reason.hpp>

#include "net/discovery.hpp"
#include "ui/chat_log.hpp"
#include "ui/menu.hpp"
#include "ui/settings.hpp"
#include "ui/text_entry.hpp"

namespace tickhall::detail {

/// Where to connect, and as whom.
struct JoinForm {
  std::string address = "localhost";
  std::string name;
  std::string room = "main";
  std::string password;
  bool spectate = false;
};

/// What the screens show of the rest of the client.
struct ScreenFacts {
  struct SeatLine {
    int slot = 0;
    std::string name;
    std::string device;
  };

  bool replay = false;
  bool inspecting = false;
  /// A page cannot quit, only go back to its front.
  bool in_page = false;
  /// The server's key was given as a flag, so the remembered one plays no part.
  bool key_pinned = false;
  bool quick = false;
  /// While the game's assets are fetched: the share that has come.
  std::optional<float> loaded;
  std::string game;
  std::vector<SeatLine> seats;
  std::vector<FoundServer> found;
  std::vector<NamedAction> actions;
  /// Null unless the game has chat.
  ChatLog* chat = nullptr;
};

struct ScreenRequest {
  enum class Kind : std::uint8_t {
    connect,
    forget_key_and_connect,
    disconnect,
    leave_seat,
    toggle_inspector,
    say,
    say_to_team,
    quit
  };

  Kind kind = Kind::quit;
  int slot = 0;
};

class ClientScreens {
 public:
  enum class Screen : std::uint8_t { connect, connecting, ended, pause, settings, controls, capture, muting };

  /// The screens edit `settings` in place. At first none is up.
  ClientScreens(ClientSettings& settings, JoinForm form);
  ClientScreens(const ClientScreens&) = delete;
  ClientScreens& operator=(const ClientScreens&) = delete;

  /// Each of these replaces whatever is up.
  void show(Screen screen);
  void show_ending(Ending ending);
  void close();

  /// With no screen up, it only watches for the button that opens the menu.
  std::optional<ScreenRequest> update(const UiInput& input, ScreenFacts facts);

  std::optional<Screen> screen() const;
  const JoinForm& form() const { return form_; }

  /// For drawing, while a screen is up. Text entry covers the page.
  const MenuPage& page() const { return page_; }
  const MenuCursor& cursor() const { return stack_.back().cursor; }
  const std::optional<TextEntry>& entry() const { return entry_; }

 private:
  struct Layer {
    Screen screen{};
    MenuCursor cursor;
  };

  void push(Screen screen) { stack_.push_back({screen}); }
  void rebuild();
  void update_entry(const UiInput& input);
  void update_capture(const UiInput& input);
  void ask(TextEntry::Prompt prompt, std::function<void(const std::string&)> use);
  std::function<void()> going_back();
  std::function<void()> requesting(ScreenRequest::Kind kind, int slot = 0);
  void join(std::string address, std::string room);

  MenuRow field_row(const std::string& label, std::string JoinForm::* field, bool then_connect);
  std::vector<MenuRow> server_rows();
  MenuPage connect_page();
  MenuPage connecting_page();
  MenuPage ended_page();
  MenuPage pause_page();
  MenuPage settings_page();
  MenuPage controls_page();
  MenuPage capture_page() const;
  MenuPage muting_page();
  std::string action_label(Control control) const;

  ClientSettings& settings_;
  JoinForm form_;
  ScreenFacts facts_;
  Vec2 screen_size_{1280, 720};
  Ending ending_;
  std::vector<Layer> stack_;
  MenuPage page_;
  std::optional<TextEntry> entry_;
  std::function<void(const std::string&)> use_entry_;
  Control capturing_{};
  float capture_seconds_ = 0;
  /// The direction that was just bound must be let go before it works the menu.
  bool awaiting_release_ = false;
  std::optional<ScreenRequest> request_;
};

}  // namespace tickhall::detail
