#include <array>
#include <cmath>

#include <fmt/format.h>

#include "ui/draw.hpp"
#include "ui/playback.hpp"
#include "ui/theme.hpp"

namespace tickhall::detail {
namespace {

std::string clock_text(double seconds, bool with_hundredths) {
  const auto hundredths = std::llround(seconds * 100);
  const auto whole = hundredths / 100;
  const std::string text = whole >= 3600 ? fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60)
                                         : fmt::format("{}:{:02}", whole / 60, whole % 60);
  return with_hundredths ? fmt::format("{}.{:02}", text, hundredths % 100) : text;
}

/// Draws a button's face, and returns the colour for what goes on it.
Colour bar_button(const UiPainter& painter, const Rect& area, bool lit = false) {
  const Colour plain = area.contains(painter.pointer) ? Colour{255, 255, 255, 48} : theme::raised;
  painter.canvas.box(area, {.fill = lit ? theme::accent : plain, .radius = 7});
  return lit ? theme::night : theme::ink;
}

void text_button(const UiPainter& painter, const Rect& area, std::string_view text, bool lit = false) {
  const Colour colour = bar_button(painter, area, lit);
  theme::label(painter.canvas, theme::inset(area, 6, 0), text,
               {.size = 15, .colour = colour, .bold = true, .align = Align::centre});
}

void draw_transport(const UiPainter& painter, const ReplayBarLayout& bar, bool playing) {
  Canvas& canvas = painter.canvas;
  const auto stroke = [&](Vec2 at, float width, Colour colour) {
    canvas.box({at.x - width / 2, at.y - 7, width, 14}, {.fill = colour, .radius = 1});
  };
  for (const int direction : {-1, 1}) {
    const Vec2 along{static_cast<float>(direction), 0};
    const Rect& step = direction < 0 ? bar.step_back : bar.step_on;
    const Rect& end = direction < 0 ? bar.to_start : bar.to_end;
    theme::arrow(canvas, theme::centre_of(step) + along * 3.0F, direction, 6, bar_button(painter, step));
    stroke(theme::centre_of(step) - along * 6.0F, 2.5F, theme::ink);
    theme::arrow(canvas, theme::centre_of(end) - along * 5.0F, direction, 5.5F, bar_button(painter, end));
    theme::arrow(canvas, theme::centre_of(end) + along * 2.0F, direction, 5.5F, theme::ink);
    stroke(theme::centre_of(end) + along * 8.0F, 2.5F, theme::ink);
  }
  const Colour colour = bar_button(painter, bar.play, true);
  const Vec2 centre = theme::centre_of(bar.play);
  if (playing) {
    stroke(centre - Vec2(4, 0), 4.5F, colour);
    stroke(centre + Vec2(4, 0), 4.5F, colour);
  } else {
    theme::arrow(canvas, centre + Vec2(1, 0), 1, 9, colour);
  }
}

void draw_timeline(const UiPainter& painter, const Rect& track, const Playback& playback, double length) {
  Canvas& canvas = painter.canvas;
  const float middle = theme::centre_of(track).y;
  constexpr std::array mark_intervals{1.0, 5.0, 15.0, 60.0, 300.0, 1800.0, 21600.0};
  const auto* interval = std::ranges::find_if(mark_intervals, [&](double seconds) { return length / seconds <= 60; });
  for (int mark = 1; interval != mark_intervals.end() && mark * *interval < length; ++mark) {
    const float x = track.x + track.width * static_cast<float>(mark * *interval / length);
    canvas.box({x, middle + 6, 1, 4}, {.fill = faded(theme::muted, 0.6F)});
  }
  const float played = track.width * playback.progress();
  canvas.box({track.x, middle - 3, track.width, 6}, {.fill{255, 255, 255, 36}, .radius = 3});
  canvas.box({track.x, middle - 3, played, 6}, {.fill = theme::accent, .radius = 3});
  canvas.circle({track.x + played, middle}, 12, faded(theme::accent, 0.25F));
  canvas.circle({track.x + played, middle}, 7, theme::ink);

  if (!track.contains(painter.pointer)) return;
  const Rect tip{painter.pointer.x - 34, track.y - 36, 68, 24};
  canvas.box(tip, {.fill = theme::night, .radius = 6});
  theme::label(canvas, tip, clock_text(length * (painter.pointer.x - track.x) / track.width, false),
               {.size = 14, .colour = theme::ink, .align = Align::centre});
}

void draw_shot_card(Canvas& canvas, const Rect& below, const ShotCard& card) {
  constexpr float line = 21;
  const float height = 74 + line * static_cast<float>(card.details.size());
  const Rect panel{below.x, below.y - 8 - height, 440, height};
  theme::panel(canvas, panel, 10);
  Rect row{panel.x + 14, panel.y + 10, panel.width - 28, 26};
  theme::label(canvas, row, card.verdict,
               {.size = 19, .colour = card.hit ? theme::accent : theme::amber, .bold = true});
  row = {row.x, row.y + 28, row.width, line};
  for (const std::string& detail : card.details) {
    theme::label(canvas, row, detail, {.size = 15, .colour = theme::ink});
    row.y += line;
  }
  row.y += 5;
  for (const auto& [colour, meaning] : {std::pair(ShotCard::ray_colour, "The ray"),
                                        {ShotCard::rewound_colour, "As rewound"},
                                        {ShotCard::real_colour, "Where it really was"}}) {
    canvas.circle({row.x + 6, theme::centre_of(row).y}, 6, colour);
    row.x += 18;
    row.x += 18 + theme::label(canvas, row, meaning, {.size = 14, .colour = theme::muted});
  }
}

void draw_shot_steps(const UiPainter& painter, const ReplayBarLayout& bar) {
  theme::panel(painter.canvas, bar.shots, 10);
  const std::array<theme::Hint, 1> hint{{{"[RS][B]", "B  N", "Shots"}}};
  theme::hints(painter.canvas, {(bar.shots.x + bar.last_shot.x) / 2, theme::centre_of(bar.shots).y}, hint,
               painter.uses_pad, 14);
  theme::arrow(painter.canvas, theme::centre_of(bar.last_shot), -1, 6, bar_button(painter, bar.last_shot));
  theme::arrow(painter.canvas, theme::centre_of(bar.next_shot), 1, 6, bar_button(painter, bar.next_shot));
}

}  // namespace

void draw_replay_bar(const UiPainter& painter, const Playback& playback, const ReplayBarFacts& facts) {
  Canvas& canvas = painter.canvas;
  const ReplayBarLayout bar(canvas.size());
  const double length = static_cast<double>(playback.last() - playback.first()) / playback.tick_rate();
  const double elapsed = (playback.position() - playback.first().value) / playback.tick_rate();
  if (facts.has_shots) draw_shot_steps(painter, bar);
  if (facts.shot) draw_shot_card(canvas, bar.shots, *facts.shot);
  theme::panel(canvas, bar.panel, 10);
  draw_timeline(painter, bar.track, playback, length);
  const bool playing = !playback.paused() && !playback.at_end();
  draw_transport(painter, bar, playing);

  const float left = bar.to_end.x + bar.to_end.width + 16;
  const float used = theme::label(canvas, {left, bar.play.y, 120, bar.play.height}, clock_text(elapsed, true),
                                  {.size = 20, .colour = theme::ink, .bold = true});
  // Rounded up, so that digits of differing widths do not shake what follows.
  const float rest = left + std::max(std::ceil(used / 30) * 30, 90.0F);
  const TextStyle small{.size = 13, .colour = theme::muted};
  canvas.text({rest, bar.play.y + 1}, fmt::format("of {}{}", clock_text(length, false), facts.growing ? " so far" : ""),
              small);
  canvas.text({rest, bar.play.y + 17}, fmt::format("tick {:.0f}", std::ceil(playback.position())), small);

  text_button(painter, bar.slower, "\u2212");
  text_button(painter, bar.faster, "+");
  theme::label(
      canvas, {bar.slower.x, bar.slower.y, bar.faster.x + bar.faster.width - bar.slower.x, bar.slower.height},
      fmt::format("{}\u00D7", playback.speed()),
      {.size = 17, .colour = playback.speed() == 1 ? theme::ink : theme::amber, .bold = true, .align = Align::centre});
  text_button(painter, bar.follow, facts.camera);
  text_button(painter, bar.fly, "Fly", facts.flying);
  text_button(painter, bar.inspect, "Inspect", facts.inspecting);

  const std::array<theme::Hint, 7> row{{
      {"[A]", "Space", playing ? "Pause" : "Play"},
      {"[LB][RB]", ",  .", "Step"},
      {"Left/Right", "Left/Right", facts.inspecting ? "Filter" : "Seek"},
      {"Up/Down", "Up/Down", facts.inspecting ? "Entity" : "Speed"},
      {"[X]", "Tab", "Follow"},
      {"[Y]", "F", "Fly"},
      {"[START]", "F2", "Inspect"},
  }};
  theme::hints(canvas, {theme::centre_of(bar.panel).x, bar.panel.y + bar.panel.height - 20}, row, painter.uses_pad, 13);
}

}  // namespace tickhall::detail
