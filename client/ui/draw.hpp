// Draws the client's own screens and overlays. All that they show is decided elsewhere.
#pragma once

#include <optional>
#include <string_view>

#include "render/canvas.hpp"
#include "ui/shot_card.hpp"

namespace tickhall::detail {

class ChatLog;
class Inspector;
class NetworkHistory;
class Notices;
class Playback;
class ClientScreens;
class TextEntry;
struct InspectorLayout;

/// What all drawing needs to know about the frame.
struct UiPainter {
  Canvas& canvas;
  double seconds = 0;  ///< Any steady clock, for animation.
  bool uses_pad = false;
  Vec2 pointer{-1, -1};
};

/// For screens that have no match behind them.
void draw_backdrop(const UiPainter& painter);

/// The screen that is up, if any.
void draw_screens(const UiPainter& painter, const ClientScreens& screens, bool over_match);

/// With a keyboard on the screen, and as a bare line for those who have a real one.
void draw_text_entry(const UiPainter& painter, const TextEntry& entry);
void draw_typed_line(const UiPainter& painter, const TextEntry& entry);
/// The part that both have.
void draw_typed_text(const UiPainter& painter, const TextEntry& entry, const Rect& inner, float size);

struct ChatFacts {
  bool may_speak = false;
  bool typing = false;
  std::string_view key;  ///< The one that opens it, if one is free.
  float zoom = 1;
};
void draw_chat(const UiPainter& painter, const ChatLog& chat, const ChatFacts& facts);

void draw_join_prompt(const UiPainter& painter, bool by_click);
void draw_spectator_hints(const UiPainter& painter, std::string_view camera);
void draw_reconnecting(const UiPainter& painter, std::string_view cause);
void draw_notices(const UiPainter& painter, const Notices& notices);

/// `right` is the width to leave free at the right edge.
void draw_network_graph(const UiPainter& painter, const NetworkHistory& history, float right);

struct ReplayBarFacts {
  std::string_view camera;
  bool flying = false;
  bool inspecting = false;
  bool growing = false;
  bool has_shots = false;
  std::optional<ShotCard> shot;
};

void draw_replay_bar(const UiPainter& painter, const Playback& playback, const ReplayBarFacts& facts);

/// `marker` is where the picked entity is on the screen.
void draw_inspector(const UiPainter& painter, const Inspector& inspector, const InspectorLayout& layout,
                    std::optional<Vec2> marker);

}  // namespace tickhall::detail
