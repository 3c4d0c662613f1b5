// The lines of chat that this client has heard, and whom it has muted.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>

#include <tickhall/chat_lines.hpp>
#include <tickhall/ecs.hpp>

#include "render/geometry.hpp"

namespace tickhall::detail {

/// What a click opens the chat at, on a screen of this size. The lines go above it.
inline Rect chat_chip_area(Vec2 screen) { return {20, screen.y - 48, 104, 28}; }

class ChatLog {
 public:
  static constexpr std::size_t kept_lines = 10;
  static constexpr std::size_t kept_speakers = 64;

  struct Heard {
    std::uint32_t seat = 0;
    std::string name;
    std::string text;
    bool to_team = false;
    float age = 0;  ///< Seconds.
  };
  struct Speaker {
    std::string name;
    bool muted = false;
  };

  /// Call it once a frame, always with the same world. It hears the team lines of `listeners`.
  void follow(const World& world, std::span<const Entity> listeners, float seconds);

  bool enabled() const { return box_.has_value(); }
  bool has_teams() const { return box_ && box_->teams; }
  /// Oldest first.
  const std::deque<Heard>& lines() const { return lines_; }
  /// Other players who have spoken, by seat.
  const std::map<std::uint32_t, Speaker>& speakers() const { return speakers_; }
  void toggle_mute(std::uint32_t seat);

 private:
  void hear(Heard line, bool own);

  std::optional<ChatBox> box_;
  std::optional<EventReader<ChatLine>> for_all_;
  std::optional<EventReader<TeamChatLine>> for_team_;
  std::deque<Heard> lines_;
  std::map<std::uint32_t, Speaker> speakers_;
};

}  // namespace tickhall::detail
