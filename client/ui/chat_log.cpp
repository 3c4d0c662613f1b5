#include "ui/chat_log.hpp"

#include <algorithm>

#include <tickhall/components.hpp>

namespace tickhall::detail {

void ChatLog::follow(const World& world, std::span<const Entity> listeners, float seconds) {
  if (!for_all_) {
    for_all_ = world.listen<ChatLine>();
    for_team_ = world.listen<TeamChatLine>();
  }
  const ChatBox* box = world.get<ChatBox>(world.query<const ChatBox>().first());
  box_ = box != nullptr ? std::optional(*box) : std::nullopt;
  for (Heard& line : lines_) line.age += seconds;
  const auto is_own = [&](std::uint32_t seat) {
    return std::ranges::any_of(
        listeners, [&](Entity avatar) { return world.has<Seat>(avatar) && world.get<Seat>(avatar)->id == seat; });
  };
  for (const ChatLine& line : for_all_->read())
    hear({line.seat, std::string(line.name.view()), std::string(line.text.view())}, is_own(line.seat));
  // Two players at one screen each get their team's lines, which show once.
  std::map<std::uint32_t, Entity> heard_by;
  for (const TeamChatLine& line : for_team_->read()) {
    if (std::ranges::count(listeners, line.listener) == 0 ||
        heard_by.try_emplace(line.seat, line.listener).first->second != line.listener)
      continue;
    hear({line.seat, std::string(line.name.view()), std::string(line.text.view()), true}, is_own(line.seat));
  }
}

void ChatLog::hear(Heard line, bool own) {
  if (!own) {
    if (speakers_.size() >= kept_speakers && !speakers_.contains(line.seat)) {
      const auto oldest = std::ranges::find_if(speakers_, [](const auto& entry) { return !entry.second.muted; });
      if (oldest != speakers_.end()) speakers_.erase(oldest);
    }
    if (speakers_.try_emplace(line.seat, Speaker{line.name}).first->second.muted) return;
  }
  if (lines_.size() == kept_lines) lines_.pop_front();
  lines_.push_back(std::move(line));
}

void ChatLog::toggle_mute(std::uint32_t seat) {
  const auto speaker = speakers_.find(seat);
  if (speaker == speakers_.end()) return;
  speaker->second.muted = !speaker->second.muted;
  std::erase_if(lines_, [&](const Heard& line) { return line.seat == seat; });
}

}  // namespace tickhall::detail
