// What a game is: a name, and a function that sets up its world and systems.
#pragma once

#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <tickhall/assets.hpp>
#include <tickhall/components.hpp>
#include <tickhall/ecs.hpp>
#include <tickhall/input.hpp>
#include <tickhall/presentation.hpp>
#include <tickhall/replication.hpp>

namespace tickhall {

namespace detail {
class Simulation;

struct OptionHelp {
  std::string name;
  std::string values;
  std::string otherwise;
};

struct Rule {
  std::string name;
  /// Nothing while it holds. Otherwise the entity that breaks it, which for a rule of the whole world is none.
  std::function<std::optional<Entity>(const World&)> breach;
};
}  // namespace detail

/// The file given with `--level`, as clean UTF-8. For a .glb file, and a scene or map above 4 MiB, `text` is only its
/// hash.
struct LevelFile {
  std::string name;
  std::string text;
};

/// Handed to a game's set-up. Every room runs the set-up for itself, so it must use no global state, clock or
/// generator but the world's. To refuse bad options or a bad level, throw UsageError.
class Game {
 public:
  World& world() { return world_; }
  Assets& assets() { return assets_; }

  /// Registers types, or a whole generated schema. Registered already are those that CMake's tickhall_game was given,
  /// any that a system's parameters name, and the engine's own. Of its physics, screens and AI, that holds once the
  /// game adds that part or a level names the type.
  template <class... Types>
  void use() {
    world_.use<Types...>();
  }

  /// As World::add_system.
  template <class Function>
  void add_system(Phase phase, std::string_view name, Function function, SystemOptions options = {}) {
    world_.add_system(phase, name, function, std::move(options));
  }

  /// States what must hold after every tick. `hunt` and TestReplay::first_fault check it; a server does not. With
  /// terms, `holds([entity,] terms...)` is asked of each entity that has them, and without, `holds(world)`.
  template <class... Terms, class Predicate>
  void add_rule(std::string_view name, Predicate holds) {
    keep_rule({std::string(name), [holds](const World& world) -> std::optional<Entity> {
                 if constexpr (sizeof...(Terms) == 0) {
                   return holds(world) ? std::nullopt : std::optional(Entity{});
                 } else {
                   const Entity breaker = Query<Terms...>(detail::storage_of(world)).find(std::not_fn(holds));
                   return breaker ? std::optional(breaker) : std::nullopt;
                 }
               }});
  }

  /// The value of `--set NAME=VALUE`, or else `otherwise`. A value out of range is refused, and so is a name that the
  /// set-up never asks for. It is an int if all three numbers are whole, and otherwise a float.
  template <class A, class B, class C>
  auto option(std::string_view name, A otherwise, B lowest, C highest) {
    using Number = std::conditional_t<std::is_integral_v<std::common_type_t<A, B, C>>, int, float>;
    return number(name, static_cast<Number>(otherwise), static_cast<Number>(lowest), static_cast<Number>(highest));
  }
  bool flag(std::string_view name, bool otherwise = false);
  std::string choice(std::string_view name, const std::vector<std::string>& first_is_default);

  /// A game that never asks refuses `--level`.
  const std::optional<LevelFile>& level();

  /// A file that is built into the server, such as a PNG for Assets::add_image, by its path as written after EMBED in
  /// CMake's tickhall_game. The bytes last as long as the program.
  ByteView file(std::string_view path) const;

  /// Further players watch, and get a seat when one comes free, the longest connected first. A lost player's seat is
  /// held for the grace period. Every Seat::number is below `most`.
  void limit_seats(int most);

  /// Snapshots a second, unless the host gives --snapshot-rate. By default one goes out in each tick.
  void prefer_snapshot_rate(int rate);

 private:
  friend class detail::Simulation;

  Game(std::string_view game, const std::map<std::string, std::string>& options, std::optional<LevelFile> level);
  std::optional<std::string_view> take_option(std::string_view name);
  int number(std::string_view name, int otherwise, int lowest, int highest);
  float number(std::string_view name, float otherwise, float lowest, float highest);
  void keep_rule(detail::Rule rule);
  void refuse_unused() const;

  std::string_view name_;
  World world_;
  Assets assets_;
  std::map<std::string, std::string> options_;
  std::map<std::string, std::string> in_force_;
  std::vector<std::string> asked_;
  std::vector<detail::OptionHelp> option_help_;
  std::vector<detail::Rule> rules_;
  std::optional<LevelFile> level_;
  bool level_asked_ = false;
  int seat_limit_ = std::numeric_limits<int>::max();
  int snapshot_rate_ = std::numeric_limits<int>::max();
};

struct GameDefinition {
  std::string_view name;
  void (*set_up)(Game& game) = nullptr;
  /// One line, for `--help`.
  std::string_view summary;
};

}  // namespace tickhall
