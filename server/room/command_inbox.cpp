#include "room/command_inbox.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "game/simulation.hpp"
#include "schema/json.hpp"

namespace tickhall::detail {
namespace {

std::int64_t full_credit(const Simulation& simulation) {
  return static_cast<std::int64_t>(command_window) * simulation.settings().tick_rate;
}

Status normalise_command(const NativeType& type, std::string& json) {
  std::vector<std::byte> value = default_value(*type.info);
  if (Status read = read_command_json(json, *type.descriptor, value.data()); !read) return read;
  // The game gets these very values, however they were spelled.
  json.clear();
  append_json(json, without_sender(*type.descriptor), value.data());
  return {};
}

}  // namespace

CommandInbox::CommandInbox(const Simulation& simulation) : simulation_(simulation), credit_(full_credit(simulation)) {}

std::optional<Ending> CommandInbox::receive(SentCommand command) {
  if (waiting_.size() == command_window) return Ending{EndReason::too_many_messages};
  const NativeType* type = find_by_name(simulation_.commands(), command.name);
  const Status checked = type != nullptr ? normalise_command(*type, command.json)
                                         : Error{"the game has no command " + quote(command.name)};
  if (!checked) return Ending{EndReason::protocol_error, checked.error().message};
  command.name = type->descriptor->name;
  waiting_.push_back(std::move(command));
  return std::nullopt;
}

void CommandInbox::tick() { credit_ = std::min(credit_ + commands_per_second, full_credit(simulation_)); }

std::optional<SentCommand> CommandInbox::take() {
  const int cost = simulation_.settings().tick_rate;
  if (waiting_.empty() || credit_ < cost) return std::nullopt;
  credit_ -= cost;
  SentCommand oldest = std::move(waiting_.front());
  waiting_.pop_front();
  return oldest;
}

}  // namespace tickhall::detail
