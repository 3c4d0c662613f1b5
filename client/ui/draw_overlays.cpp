// What shows over a live match: prompts, notices and the network graph.
#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "ui/draw.hpp"
#include "ui/menu.hpp"
#include "ui/network_history.hpp"
#include "ui/notices.hpp"
#include "ui/theme.hpp"

namespace tickhall::detail {
namespace {

struct GraphSeries {
  std::string_view name;
  std::string_view unit;
  float NetworkSample::* value;
  float least_scale;  ///< So that noise on a good link does not fill the graph.
  Colour colour;
};

void draw_series(Canvas& canvas, const Rect& area, const GraphSeries& series,
                 const std::deque<NetworkSample>& samples) {
  float peak = series.least_scale;
  for (const NetworkSample& sample : samples) peak = std::max(peak, sample.*series.value * 1.15F);
  const Rect caption{area.x, area.y, area.width, 18};
  const Rect plot{area.x, area.y + 20, area.width, area.height - 26};
  const float latest = samples.empty() ? 0 : samples.back().*series.value;
  theme::label(canvas, caption, series.name, {.size = 13, .colour = theme::muted});
  theme::label(canvas, caption, fmt::format("{:.{}f} {}", latest, latest < 10 ? 1 : 0, series.unit),
               {.size = 14, .colour = series.colour, .bold = true, .align = Align::right});
  canvas.box(plot, {.fill = faded(theme::raised, 0.5F), .radius = 3});

  const float pitch = plot.width / NetworkHistory::capacity;
  const float floor = plot.y + plot.height;
  float x = plot.x + plot.width - pitch * static_cast<float>(samples.size());
  std::optional<Vec2> before;
  for (const NetworkSample& sample : samples) {
    const Vec2 point{x + pitch / 2, floor - plot.height * std::max(sample.*series.value, 0.0F) / peak};
    const bool starved = sample.starved && series.value == &NetworkSample::delay_ms;
    canvas.box({x + 0.5F, point.y, pitch - 1, floor - point.y},
               {.fill = starved ? theme::coral : faded(series.colour, 0.25F)});
    if (before) canvas.line(*before, point, 1.5F, series.colour);
    before = point;
    x += pitch;
  }
}

Rect bottom_strip(const Canvas& canvas, float width) {
  return {(canvas.size().x - width) / 2, canvas.size().y - 92, width, 72};
}

}  // namespace

void draw_join_prompt(const UiPainter& painter, bool by_click) {
  const Rect area = bottom_strip(painter.canvas, 400);
  const auto pulse = static_cast<float>(0.85 + 0.15 * std::sin(painter.seconds * 4));
  theme::panel(painter.canvas, area);
  theme::label(painter.canvas, {area.x, area.y + 8, area.width, 30},
               by_click ? "Click, or press [A] or Space, to join" : "Press [A] or Space to join",
               {.size = 21, .colour = faded(theme::ink, pulse), .bold = true, .align = Align::centre, .buttons = true});
  constexpr std::array<theme::Hint, 2> row{{{"[LS]", "W A S D", "Move"}, {"[BACK]", "Esc", "Menu"}}};
  theme::hints(painter.canvas, {theme::centre_of(area).x, area.y + 53}, row, painter.uses_pad, 14);
}

void draw_spectator_hints(const UiPainter& painter, std::string_view camera) {
  const Rect area = bottom_strip(painter.canvas, 440);
  theme::panel(painter.canvas, area);
  theme::label(painter.canvas, {area.x + 16, area.y + 8, area.width - 32, 30}, camera,
               {.size = 19, .colour = theme::ink, .bold = true, .align = Align::centre});
  constexpr std::array<theme::Hint, 3> row{
      {{"[X]", "Tab", "Next player"}, {"[Y]", "F", "Fly"}, {"[BACK]", "Esc", "Menu"}}};
  theme::hints(painter.canvas, {theme::centre_of(area).x, area.y + 53}, row, painter.uses_pad, 14);
}

void draw_reconnecting(const UiPainter& painter, std::string_view cause) {
  Canvas& canvas = painter.canvas;
  const Vec2 size = canvas.size();
  const Rect area{(size.x - 600) / 2, size.y / 2 - 70, 600, 112};
  canvas.box({-2, -2, size.x + 4, size.y + 4}, {.fill = faded(theme::night, 0.45F)});
  theme::panel(canvas, area);
  theme::spinner(canvas, {area.x + 52, area.y + area.height / 2}, 18, painter.seconds, theme::amber);
  const auto line = [&](float top) { return Rect{area.x + 96, area.y + top, area.width - 116, 26}; };
  theme::label(canvas, line(16), "Reconnecting", {.size = 24, .colour = theme::amber, .bold = true});
  theme::label(canvas, line(48), as_sentence(std::string(cause)), {.size = 16, .colour = theme::ink});
  theme::label(canvas, line(70), "Seats and scores are kept for a while.", {.size = 16, .colour = theme::muted});
}

void draw_notices(const UiPainter& painter, const Notices& notices) {
  Canvas& canvas = painter.canvas;
  float top = 72;
  for (const Notices::Notice& notice : notices.shown()) {
    const float opacity = std::min(notice.seconds_left * 3, 1.0F);
    const TextStyle style{.size = 18, .colour = faded(theme::ink, opacity), .align = Align::centre};
    const std::vector<std::string> lines = wrap_body(notice.text);
    float width = 0;
    for (const std::string& line : lines) width = std::max(width, canvas.measure(line, style) + 44);
    const Rect area{(canvas.size().x - width) / 2, top, width, 14 + 24 * static_cast<float>(lines.size())};
    canvas.box(area, {.fill = faded(theme::night, 0.92F * opacity),
                      .radius = 19,
                      .border = faded(theme::accent, 0.5F * opacity),
                      .border_width = 1});
    for (std::size_t index = 0; index < lines.size(); ++index) {
      theme::label(canvas, {area.x, top + 7 + 24 * static_cast<float>(index), width, 24}, lines[index], style);
    }
    top += area.height + 8;
  }
}

void draw_network_graph(const UiPainter& painter, const NetworkHistory& history, float right) {
  constexpr std::array<GraphSeries, 5> all{{
      {"Round trip", "ms", &NetworkSample::round_trip_ms, 50, theme::accent},
      {"Interpolation delay", "ms", &NetworkSample::delay_ms, 50, theme::violet},
      {"Loss", "%", &NetworkSample::loss_percent, 10, theme::coral},
      {"Received", "kbit/s", &NetworkSample::kilobits_in, 64, theme::amber},
      {"Sent", "kbit/s", &NetworkSample::kilobits_out, 64, theme::muted},
  }};
  constexpr float series_height = 52;
  constexpr Vec2 size{280, all.size() * series_height + 62};
  Canvas& canvas = painter.canvas;
  const Vec2 corner = canvas.size() - size - Vec2(16 + right, 16);
  theme::panel(canvas, {corner.x, corner.y, size.x, size.y}, 10);
  Rect area{corner.x + 14, corner.y + 10, size.x - 28, series_height};
  for (const GraphSeries& series : all) {
    draw_series(canvas, area, series, history.samples());
    area.y += series_height;
  }
  const NetworkStats& stats = history.latest();
  const TextStyle style{.size = 13, .colour = theme::muted};
  const TextStyle right_style{.size = 13, .colour = theme::muted, .align = Align::right};
  area.height = 20;
  theme::label(canvas, area, fmt::format("Jitter {:.0f} ms", stats.jitter.count()), style);
  theme::label(canvas, area, fmt::format("Input buffer {:.0f} ms", stats.input_buffer.count()), right_style);
  area.y += area.height;
  theme::label(canvas, area, fmt::format("Correction {:.2f} m", stats.correction), style);
  theme::label(canvas, area, fmt::format("Reconnects {}", stats.reconnects), right_style);
}

}  // namespace tickhall::detail
