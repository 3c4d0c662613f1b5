// Draws the client's own screens and overlays. All that they show is decided elsewhere.
#pragma once

#include <optional>
#include <string_view>

#include "render/canvas.hpp"

namespace tickhall::detail {

class Inspector;
class NetworkHistory;
class Notices;
class Playback;
class ClientScreens;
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

void draw_join_prompt(const UiPainter& painter);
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
};

void draw_replay_bar(const UiPainter& painter, const Playback& playback, const ReplayBarFacts& facts);

/// `marker` is where the picked entity is on the screen.
void draw_inspector(const UiPainter& painter, const Inspector& inspector, const InspectorLayout& layout,
                    std::optional<Vec2> marker);

}  // namespace tickhall::detail
