// Small components, and a log through which systems tell a test what they saw.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <tickhall/ecs.hpp>
#include <tickhall/error.hpp>

namespace tickhall::test {

struct Health {
  int points = 10;
};
struct Mana {
  int points = 5;
};
struct Frozen {};

struct Log {
  static constexpr Kind tickhall_kind = Kind::resource;
  std::string text;

  void add(std::string_view word, int value) { add(std::string(word) + std::to_string(value)); }
  void add(const std::string& word) { text += (text.empty() ? "" : " ") + word; }
};

/// Steps once, and returns what the systems logged.
inline std::string step(World& world) {
  world.step();
  return std::exchange(world.singleton<Log>().text, "");
}

/// Logs +N for an added Health, ~N for a changed one and -N for a removed one.
inline void watch_health(Removed<Health> removed, Added<Health> added, Changed<Health> changed, Log& log) {
  for (const auto& [entity, health] : removed) log.add("-", health.points);
  for (const auto& [entity, health] : added) log.add("+", health.points);
  for (const auto& [entity, health] : changed) log.add("~", health.points);
}

template <class Action>
std::string usage_error_of(Action action) {
  try {
    action();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace tickhall::test
