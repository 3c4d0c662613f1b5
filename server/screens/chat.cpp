#include <algorithm>
#include <map>

#include <tickhall/chat.hpp>

#include "base/text.hpp"

namespace tickhall::inline engine {
namespace {

constexpr int lines_at_once = 5;

/// A match from before the game had chat lacks the box, so the set-up is not the place to spawn it.
void keep_chat_box(Query<ChatBox> boxes, const ChatOptions& options, Commands& commands) {
  if (boxes.empty()) commands.spawn(ChatBox{options.teams});
  boxes.each([&](ChatBox& box) { box.teams = options.teams; });
}

bool take_turn_to_talk(Talker& talker, const Time& time) {
  const Tick rested = std::max(talker.rested, time.tick) + time.rate;
  if (rested - time.tick > std::int64_t{lines_at_once} * time.rate) return false;
  talker.rested = rested;
  return true;
}

void pass_on_chat(Events<Say> said, Query<const Player, const Seat, Optional<const Talker>, Not<Silenced>> speakers,
                  Query<const Team, With<Seat>> members, const ChatOptions& options, const Time& time,
                  Emit<ChatLine> to_all, Emit<TeamChatLine> to_one, Commands& commands) {
  std::map<Entity, Talker> talkers;
  for (const Say& say : said) {
    const Player* player = speakers.get<Player>(say.sender);
    std::string text(detail::trim(say.text));
    if (player == nullptr || text.empty()) continue;
    const Talker* before = speakers.get<Talker>(say.sender);
    Talker& talker = talkers.try_emplace(say.sender, before != nullptr ? *before : Talker{}).first->second;
    if (!take_turn_to_talk(talker, time) || (options.filter != nullptr && !options.filter(*player, text))) continue;
    const std::uint32_t seat = speakers.get<Seat>(say.sender)->id;
    if (!say.to_team) {
      to_all({seat, player->name, text});
      continue;
    }
    // What was meant for a team never reaches others, even from a speaker who has none.
    const Team* own = options.teams ? members.get<Team>(say.sender) : nullptr;
    to_one({say.sender, seat, player->name, text});
    members.each([&](Entity member, const Team& team) {
      if (own != nullptr && own->id != 0 && team.id == own->id && member != say.sender)
        to_one({member, seat, player->name, text});
    });
  }
  for (const auto& [avatar, talker] : talkers) commands.add(avatar, talker);
}

}  // namespace

void add_chat(Game& game, const ChatOptions& options) {
  game.use<ChatSchema>();
  game.world().singleton<ChatOptions>() = options;
  game.add_system(Phase::presentation, "tickhall.chat_box", keep_chat_box);
  game.add_system(Phase::presentation, "tickhall.chat", pass_on_chat);
}

}  // namespace tickhall::inline engine
