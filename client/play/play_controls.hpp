// Stands between the seats' devices and the connection. It turns cameras, moves pointers and works the game's menus,
// and sends the game the pads that are left over from that.
#pragma once

#include <tickhall/client.hpp>

#include "input/local_seats.hpp"
#include "play/look_control.hpp"
#include "play/menu_focus.hpp"
#include "play/typing.hpp"
#include "render/stage.hpp"
#include "ui/chat_log.hpp"
#include "ui/notices.hpp"

namespace tickhall::detail {

/// What one frame of play needs from the rest of the client.
struct PlayFrame {
  const UiInput& input;
  const ClientSettings& settings;
  const Bindings& bindings;
  const ChatLog& chat;
  PixelSize window;
  /// As it was last shown; null before that.
  const Stage* stage = nullptr;
  /// One of the client's own screens has the input.
  bool in_menu = false;
  /// The mouse is for something else, such as the inspector.
  bool mouse_busy = false;
  bool uses_pad = false;
  /// A page has a field of its own for typing, in place of the keys on the screen.
  bool own_field = false;
};

class PlayControls {
 public:
  PlayControls(Client& client, Notices& notices, float menu_zoom)
      : client_(client), notices_(notices), shown_{.menu_zoom = menu_zoom} {}

  /// Call it before Client::update, with the seats read for this frame.
  void update(const PlayFrame& frame, const LocalSeats& seats);
  /// Call it after that. It turns the client's own avatars and their aims without waiting for the server.
  void turn_bodies();

  void choose(int slot, Spot spot, bool keys_shown);
  /// For the seat that has the keyboard, or else the first.
  void open_chat(bool to_team, bool keys_shown);
  void finish_typing(const std::optional<std::string>& text) { report(typing_.finish(text, client_)); }

  const std::optional<TextEntry>& entry() const { return typing_.entry(); }
  bool chatting() const { return typing_.chatting(); }
  const LocalControls& shown() const { return shown_; }
  /// The mouse turns a view, so it should be hidden and kept in the window.
  bool captures_mouse() const { return captures_mouse_; }
  /// Some seat has a Pointer, which needs a Stage.
  bool points() const { return points_; }
  /// The mouse is a pointer or works a menu, so it should not be hidden for lying still.
  bool shows_mouse() const { return shows_mouse_; }

  static constexpr Key chat_key = SDL_SCANCODE_T;

 private:
  /// What lasts from frame to frame for one seat.
  struct Hand {
    LookControl look;
    std::optional<Vec2> cursor;
    bool cursor_by_pad = false;
    Spot focus;
    Repeater across;
    Repeater down;
    /// Controls that went to a menu, which the game does not see until they are let go.
    ControlSet withheld;
    bool held_a = false;
    bool clicking = false;  ///< The mouse's button went down on the world, and still is.
  };
  struct Turn;

  void play_seat(const PlayFrame& frame, Turn& turn);
  void move_cursor(const PlayFrame& frame, Turn& turn) const;
  void work_menus(const PlayFrame& frame, Turn& turn);
  void work_chat(const PlayFrame& frame);
  void report(const Status& status);

  Client& client_;
  Notices& notices_;
  std::array<Hand, max_seats_per_connection> hands_;
  Typing typing_;
  LocalControls shown_;
  std::optional<int> mouse_slot_;
  bool captures_mouse_ = false;
  bool points_ = false;
  bool shows_mouse_ = false;
};

}  // namespace tickhall::detail
