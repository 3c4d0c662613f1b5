#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tickhall/detail/own_parts.hpp>
#include <tickhall/game.hpp>

#include "assets/pack.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "game/option_error.hpp"

namespace tickhall {
namespace {

detail::OptionError bad_option(std::string_view name, std::string_view value, std::string_view wanted) {
  return {name, fmt::format("option {} must be {}, not {}", name, wanted, detail::quote(value))};
}

template <class Number>
Number parse_option(std::string_view name, std::string_view text, Number lowest, Number highest) {
  if (const Result<Number> value = detail::parse_number(text, lowest, highest)) return *value;
  throw bad_option(
      name, text, fmt::format("a {}number from {} to {}", std::is_integral_v<Number> ? "whole " : "", lowest, highest));
}

template <class Number>
void require_range(std::string_view name, Number lowest, Number highest) {
  if (lowest <= highest) return;
  throw UsageError(fmt::format("option {} runs from {} to {}: the order is option(name, default, lowest, highest)",
                               name, lowest, highest));
}

template <class Value>
Value note_option(std::map<std::string, std::string>& in_force, std::string_view name, const Value& value) {
  in_force[detail::to_lower(name)] = fmt::format("{}", value);
  return value;
}

}  // namespace

Game::Game(std::string_view game, const std::map<std::string, std::string>& options, std::optional<LevelFile> level)
    : name_(game), level_(std::move(level)) {
  for (const auto& [name, value] : options) options_[detail::to_lower(detail::trim(name))] = detail::trim(value);
  store_of(assets_).built_in = [game](std::string_view path) { return detail::OwnFile::look_for(game, path); };
  if (level_) level_->text = detail::normalise_text(level_->text);
}

std::optional<std::string_view> Game::take_option(std::string_view name) {
  const auto given = options_.find(asked_.emplace_back(detail::to_lower(name)));
  return given != options_.end() ? std::optional<std::string_view>(given->second) : std::nullopt;
}

int Game::number(std::string_view name, int otherwise, int lowest, int highest) {
  require_range(name, lowest, highest);
  option_help_.push_back({std::string(name), fmt::format("{} to {}", lowest, highest), fmt::format("{}", otherwise)});
  const std::optional<std::string_view> text = take_option(name);
  return note_option(in_force_, name, text ? parse_option(name, *text, lowest, highest) : otherwise);
}

float Game::number(std::string_view name, float otherwise, float lowest, float highest) {
  require_range(name, lowest, highest);
  option_help_.push_back({std::string(name), fmt::format("{} to {}", lowest, highest), fmt::format("{}", otherwise)});
  const std::optional<std::string_view> text = take_option(name);
  return note_option(in_force_, name, text ? parse_option(name, *text, lowest, highest) : otherwise);
}

bool Game::flag(std::string_view name, bool otherwise) {
  option_help_.push_back({std::string(name), "true or false", fmt::format("{}", otherwise)});
  const std::optional<std::string_view> text = take_option(name);
  const Result<bool> value = text ? detail::parse_switch(*text) : otherwise;
  if (!value) throw bad_option(name, *text, "true or false");
  return note_option(in_force_, name, *value);
}

std::string Game::choice(std::string_view name, const std::vector<std::string>& first_is_default) {
  if (first_is_default.empty()) throw UsageError(fmt::format("option {} needs at least one choice", name));
  option_help_.push_back(
      {std::string(name), fmt::format("{}", fmt::join(first_is_default, ", ")), first_is_default.front()});
  const std::string_view text = take_option(name).value_or(first_is_default.front());
  for (const std::string& known : first_is_default) {
    if (detail::equal_ignoring_case(known, text)) return note_option(in_force_, name, known);
  }
  throw detail::OptionError(name, fmt::format("option {} cannot be {}{}", name, detail::quote(text),
                                              detail::suggest(text, first_is_default)));
}

const std::optional<LevelFile>& Game::level() {
  level_asked_ = true;
  return level_;
}

ByteView Game::file(std::string_view path) const { return detail::OwnFile::find(name_, path); }

void Game::limit_seats(int most) {
  if (most < 1) throw UsageError("limit_seats needs at least 1");
  seat_limit_ = most;
}

void Game::prefer_snapshot_rate(int rate) {
  if (rate < 1) throw UsageError("prefer_snapshot_rate needs at least 1");
  snapshot_rate_ = rate;
}

void Game::keep_rule(detail::Rule rule) {
  if (rule.name.empty() || !detail::is_printable(rule.name))
    throw UsageError("a rule needs a printable name, not " + detail::quote(rule.name));
  if (std::ranges::count(rules_, rule.name, &detail::Rule::name) != 0)
    throw UsageError("there is already a rule named " + detail::quote(rule.name));
  rules_.push_back(std::move(rule));
}

void Game::refuse_unused() const {
  for (const auto& [name, value] : options_) {
    if (std::ranges::count(asked_, name) != 0) continue;
    throw detail::OptionError(
        name, fmt::format("{} has no option {}{}", name_, detail::quote(name), detail::suggest(name, asked_)));
  }
  if (level_ && !level_asked_)
    throw UsageError(fmt::format("{} takes no level: leave out --level, or choose another game", name_));
}

}  // namespace tickhall
