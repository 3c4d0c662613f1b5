// Tells when a match has reached something that no earlier one did, knowing nothing of the game. A feature is the hash
// of one small fact: a kind of entity and how many there are, a flag, an enum or the size of a counter in one, where an
// avatar stands, or an event. Each counts anew under other flags and enums of the singletons, such as the screen.
#pragma once

#include <tickhall/ecs/world.hpp>

#include "schema/native.hpp"

namespace tickhall::detail {

using Feature = std::uint32_t;

class SeenFeatures {
 public:
  static constexpr Feature count = 1U << 20;

  /// Returns whether it is new.
  bool add(Feature feature);

  std::string bits = std::string(count / 8, '\0');
};

class Novelty {
 public:
  /// The world must outlive it.
  Novelty(const World& world, SeenFeatures seen);

  void sample();
  /// What the samples since the last call were the first to see.
  std::vector<Feature> take() { return std::exchange(found_, {}); }
  bool has_news() const { return !found_.empty(); }

 private:
  struct Sampled {
    NativeType type;
    std::uint64_t name = 0;
    std::vector<const Field*> fields;
    std::uint64_t events_sent = 0;
  };

  void note(std::uint64_t subject, std::uint64_t value);
  void sample_value(const Sampled& sampled, std::uint64_t holder, const std::byte* value);
  void sample_table(const Table& table);

  Storage& storage_;
  SeenFeatures seen_;
  std::vector<Sampled> types_;
  std::uint64_t context_ = 0;
  std::vector<Feature> found_;
};

}  // namespace tickhall::detail
