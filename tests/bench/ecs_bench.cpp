// The ECS beside plain arrays and EnTT, on swarm's components. Tickhall's work is done in systems, through the public
// API, with change tracking on.
#include <algorithm>
#include <numeric>
#include <thread>

#include <fmt/format.h>

#include <tickhall/ecs.hpp>

#include "base/crew.hpp"
#include "bench/support/report.hpp"
#include "games/swarm/bounce.hpp"

#if __has_include(<entt/entity/registry.hpp>)
#include <entt/entity/registry.hpp>
#define TICKHALL_HAS_ENTT
#endif

namespace tickhall::bench {
namespace {

constexpr float limit = 32;
constexpr float step = 1.0F / 60;

struct Heat {
  float value = 1;
};

struct Work {
  static constexpr Kind tickhall_kind = Kind::resource;
  std::vector<Entity> entities;
  std::size_t count = 0;
  double sum = 0;
  bool as_list = false;
};

struct Arrays {
  explicit Arrays(std::size_t count) {
    Random random;
    for (std::size_t index = 0; index < count; ++index) {
      positions.push_back({random.between(-limit, limit), random.between(-limit, limit), 0});
      velocities.push_back({random.between(-3.125F, 3.125F), 0, 0});
    }
  }

  /// The entities, in the arrays' order.
  std::vector<Entity> fill(World& world) const {
    std::vector<Entity> entities(positions.size());
    for (std::size_t index = 0; index < positions.size(); ++index)
      entities[index] = world.spawn(positions[index], velocities[index]);
    return entities;
  }

#ifdef TICKHALL_HAS_ENTT
  std::vector<entt::entity> fill(entt::registry& registry) const {
    std::vector<entt::entity> entities(positions.size());
    registry.create(entities.begin(), entities.end());
    registry.insert<Position>(entities.begin(), entities.end(), positions.begin());
    registry.insert<Velocity>(entities.begin(), entities.end(), velocities.begin());
    return entities;
  }
#endif

  std::vector<Position> positions;
  std::vector<Velocity> velocities;
};

constexpr auto bounce_one = [](Position& position, Velocity& velocity) __attribute__((always_inline)) {
  swarm::bounce_axis(position.x, velocity.x, 0, limit, step);
  swarm::bounce_axis(position.y, velocity.y, swarm::gravity * step, limit, step);
};

/// A contender that does `work` `rounds` times, and gives nanoseconds for each of `items` in a round. All that can be
/// is inlined, or a peer's speed would depend on how much else is in this file.
template <class Action>
Contender timed(std::string name, std::size_t items, std::size_t rounds, Action work) {
  return {std::move(name), [=] {
            return nanoseconds([&]() __attribute__((flatten)) {
                     for (std::size_t round = 0; round < rounds; ++round) work();
                   }) /
                   static_cast<double>(items * rounds);
          }};
}

void faster_than(Report& report, const std::map<std::string, double>& medians, const std::string& ours,
                 const std::string& peer, double factor) {
  if (medians.contains(peer))
    report.target(fmt::format("{}: speed against {}", ours, peer), "times", medians.at(peer) / medians.at(ours),
                  Bound::at_least, factor);
}

void measure_step(Report& report, std::size_t count) {
  const std::string measure = fmt::format("ecs: swarm step, {}", count);
  if (!report.wants(measure)) return;
  const std::size_t rounds = 15'000'000 / count;
  Arrays vectorised(count);
  Arrays scalar(count);
  World by_span;
  World by_entity;
  World watched;
  const std::vector<Entity> entities = vectorised.fill(by_span);
  vectorised.fill(by_entity);
  vectorised.fill(watched);
  by_span.add_system(Phase::physics, "bounce", [](Query<Position, Velocity> sprites) {
    sprites.each_span([](std::span<Position> positions, std::span<Velocity> velocities) {
      swarm::bounce(positions, velocities, limit, step);
    });
  });
  const auto bounce_each = [](Query<Position, Velocity> sprites) { sprites.each(bounce_one); };
  by_entity.add_system(Phase::physics, "bounce", bounce_each);
  // A listener makes `each` find out exactly which rows changed. This one never runs, so listing them is not timed.
  watched.add_system(Phase::physics, "bounce", bounce_each);
  watched.add_system(Phase::scoring, "listen", [](Changed<Position, Velocity>) {}, {.every = 1U << 30});
  std::vector contenders{timed("arrays, vectorised", count, rounds,
                               [&] { swarm::bounce(vectorised.positions, vectorised.velocities, limit, step); }),
                         timed("Tickhall, spans", count, rounds, [&] { by_span.step(); }),
                         timed("arrays, one by one", count, rounds,
                               [&] {
                                 for (std::size_t index = 0; index < count; ++index)
                                   bounce_one(scalar.positions[index], scalar.velocities[index]);
                               }),
                         timed("Tickhall, each", count, rounds, [&] { by_entity.step(); }),
                         timed("Tickhall, each, watched", count, rounds, [&] { watched.step(); })};
#ifdef TICKHALL_HAS_ENTT
  entt::registry viewed;
  entt::registry grouped;
  const auto group = grouped.group<Position, Velocity>();
  const std::vector<entt::entity> theirs = scalar.fill(viewed);
  scalar.fill(grouped);
  contenders.push_back(timed("EnTT view", count, rounds, [&] { viewed.view<Position, Velocity>().each(bounce_one); }));
  contenders.push_back(timed("EnTT group", count, rounds, [&] { group.each(bounce_one); }));
#endif
  const auto medians = report.compare(measure, "ns/entity", contenders);
  for (std::size_t index = 0; index < count; ++index) {
    const Position& expected = scalar.positions[index];
    bool same = vectorised.positions[index] == expected && *by_span.get<Position>(entities[index]) == expected &&
                *by_entity.get<Position>(entities[index]) == expected &&
                *watched.get<Position>(entities[index]) == expected;
#ifdef TICKHALL_HAS_ENTT
    same = same && viewed.get<Position>(theirs[index]) == expected && grouped.get<Position>(theirs[index]) == expected;
#endif
    if (!same) check(false, "every contender ends with the same positions");
  }
  report.target("Tickhall, spans: time against vectorised arrays", "times",
                medians.at("Tickhall, spans") / medians.at("arrays, vectorised"), Bound::at_most, 1.2);
  faster_than(report, medians, "Tickhall, each", "EnTT view", 2);
  faster_than(report, medians, "Tickhall, each, watched", "EnTT view", 2.5);
}

void measure_spreading(Report& report) {
  const std::string measure = "ecs: 50 steps for each of 20000";
  if (!report.wants(measure)) return;
  constexpr std::size_t count = 20'000;
  const Arrays arrays(count);
  detail::Crew crew(std::thread::hardware_concurrency());
  std::array<World, 2> worlds;
  detail::storage_of(worlds[1]).use_crew(crew);
  std::vector<Entity> entities;
  for (World& world : worlds) {
    entities = arrays.fill(world);
    world.add_system(Phase::physics, "bounce", [](Query<Position, Velocity> sprites) {
      sprites.each_parallel([](Position& position, Velocity& velocity) {
        for (int repeat = 0; repeat < 50; ++repeat) bounce_one(position, velocity);
      });
    });
  }
  report.compare(measure, "ns/entity",
                 {timed("each_parallel, one core", count, 50, [&] { worlds[0].step(); }),
                  timed("each_parallel, all cores", count, 50, [&] { worlds[1].step(); })});
  const auto agrees = [&](Entity one) { return *worlds[0].get<Position>(one) == *worlds[1].get<Position>(one); };
  check(std::ranges::all_of(entities, agrees), "any number of cores ends with the same positions");
}

constexpr std::size_t churned = 75'000;

void measure_spawning(Report& report) {
  const std::string measure = "ecs: spawn + destroy";
  if (!report.wants(measure)) return;
  World world;
  world.singleton<Work>().entities.resize(churned);
  world.add_system(Phase::input, "spawn", [](Commands& commands, Work& work) {
    for (Entity& entity : work.entities) entity = commands.spawn(Position{1, 2, 0}, Velocity{3, 4, 0});
  });
  world.add_system(Phase::physics, "destroy", [](Query<const Position> all, Commands& commands, Work& work) {
    work.count = all.count();
    for (const Entity entity : work.entities) commands.destroy(entity);
  });
  std::vector contenders{timed("Tickhall", churned, 10, [&] {
    world.step();
    check(world.singleton<Work>().count == churned && world.size() == 0, "all were spawned and destroyed");
  })};
#ifdef TICKHALL_HAS_ENTT
  entt::registry registry;
  std::vector<entt::entity> entities(churned);
  auto& positions = registry.storage<Position>();
  auto& velocities = registry.storage<Velocity>();
  contenders.push_back(timed("EnTT view set-up", churned, 10, [&] {
    for (entt::entity& entity : entities) {
      entity = registry.create();
      positions.emplace(entity, Position{1, 2, 0});
      velocities.emplace(entity, Velocity{3, 4, 0});
    }
    const std::size_t count = positions.size();
    for (const entt::entity entity : entities) registry.destroy(entity);
    check(count == churned && positions.empty(), "all were spawned and destroyed");
  }));
  contenders.push_back(timed("EnTT, by ranges", churned, 10, [&] {
    registry.create(entities.begin(), entities.end());
    positions.insert(entities.begin(), entities.end(), Position{1, 2, 0});
    velocities.insert(entities.begin(), entities.end(), Velocity{3, 4, 0});
    const std::size_t count = positions.size();
    registry.destroy(entities.begin(), entities.end());
    check(count == churned && positions.empty(), "all were spawned and destroyed");
  }));
#endif
  const auto medians = report.compare(measure, "ns/entity", contenders);
  for (const char* peer : {"EnTT view set-up", "EnTT, by ranges"}) faster_than(report, medians, "Tickhall", peer, 1.5);
}

void measure_toggling(Report& report) {
  const std::string measure = "ecs: add + remove a component";
  if (!report.wants(measure)) return;
  const Arrays arrays(churned);
  World world;
  world.singleton<Work>().entities = arrays.fill(world);
  world.add_system(Phase::input, "add", [](Commands& commands, const Work& work) {
    for (const Entity entity : work.entities) commands.add(entity, Heat{});
  });
  world.add_system(Phase::physics, "remove", [](Query<const Heat> hot, Commands& commands, Work& work) {
    work.count = hot.count();
    for (const Entity entity : work.entities) commands.remove<Heat>(entity);
  });
  std::vector contenders{timed("Tickhall", churned, 10, [&] {
    world.step();
    check(world.singleton<Work>().count == churned && world.count<Heat>() == 0, "all gained and lost it");
  })};
#ifdef TICKHALL_HAS_ENTT
  // The group keeps the three columns contiguous, as Tickhall's tables do. The view set-up does not.
  entt::registry viewed;
  entt::registry grouped;
  static_cast<void>(grouped.group<Position, Velocity, Heat>());
  const std::vector<entt::entity> entities = arrays.fill(viewed);
  arrays.fill(grouped);
  for (entt::registry* registry : {&grouped, &viewed}) {
    contenders.push_back(timed(registry == &grouped ? "EnTT group set-up" : "EnTT view set-up", churned, 10,
                               [&entities, &heats = registry->storage<Heat>()] {
                                 for (const entt::entity entity : entities) heats.emplace(entity);
                                 const std::size_t count = heats.size();
                                 for (const entt::entity entity : entities) heats.erase(entity);
                                 check(count == churned && heats.empty(), "all gained and lost it");
                               }));
  }
  contenders.push_back(timed("EnTT group, by ranges", churned, 10, [&entities, &heats = grouped.storage<Heat>()] {
    heats.insert(entities.begin(), entities.end());
    const std::size_t count = heats.size();
    heats.erase(entities.begin(), entities.end());
    check(count == churned && heats.empty(), "all gained and lost it");
  }));
#endif
  const auto medians = report.compare(measure, "ns/entity", contenders);
  for (const char* peer : {"EnTT group set-up", "EnTT group, by ranges"})
    faster_than(report, medians, "Tickhall", peer, 1);
}

void measure_changes(Report& report) {
  const std::string measure = "ecs: change 1% of 1000000 and list them";
  if (!report.wants(measure)) return;
  constexpr std::size_t count = 1'000'000;
  constexpr std::size_t changed = count / 100;
  // Each round takes the next hundredth of a shuffle, so no round finds its entities in the cache. It writes its
  // own number, so that listing any other entity spoils the sum.
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  Rng random{1};
  for (std::uint32_t index = 1; index < count; ++index) std::swap(order[index], order[random.below(index + 1)]);
  const auto shuffled = [&](const auto& entities) {
    auto copy = entities;
    for (std::size_t index = 0; index < count; ++index) copy[index] = entities[order[index]];
    return copy;
  };
  Arrays arrays(count);
  World world;
  world.singleton<Work>().entities = shuffled(arrays.fill(world));
  world.add_system(Phase::input, "change", [](Query<Position> all, const Work& work, const Time& time) {
    const std::span<const Entity> chosen = std::span(work.entities).subspan(time.tick.value % 100 * changed, changed);
    const auto z = static_cast<float>(time.tick.value);
    if (work.as_list) return all.each_of(chosen, [z](Position& position) { position.z = z; });
    for (const Entity entity : chosen) all.edit<Position>(entity)->z = z;
  });
  world.add_system(Phase::physics, "list", [](Changed<Position> moved, Work& work) {
    double sum = 0;
    for (const auto& [entity, position] : moved) sum += position.z;
    work.sum = sum;
  });
  world.step();
  std::vector<Contender> contenders;
  for (const bool as_list : {true, false}) {
    contenders.push_back(timed(as_list ? "Tickhall, each_of" : "Tickhall, edit", changed, 100, [&world, as_list] {
      world.singleton<Work>().as_list = as_list;
      world.step();
      check(world.singleton<Work>().sum == static_cast<double>(changed * world.tick().value), "the changed are listed");
    }));
  }
  std::size_t round = 0;
  std::vector<std::uint32_t> dirty;
  contenders.push_back(timed("arrays", changed, 100, [&] {
    dirty.clear();
    const auto z = static_cast<float>(++round);
    for (const std::uint32_t index : std::span(order).subspan(round % 100 * changed, changed))
      arrays.positions[dirty.emplace_back(index)].z = z;
    double sum = 0;
    for (const std::uint32_t index : dirty) sum += arrays.positions[index].z;
    check(sum == static_cast<double>(changed * round), "the changed are listed");
  }));
#ifdef TICKHALL_HAS_ENTT
  entt::registry registry;
  const std::vector<entt::entity> entities = shuffled(arrays.fill(registry));
  auto& positions = registry.storage<Position>();
  auto& updated = registry.storage<entt::reactive>();
  updated.on_update<Position>();
  contenders.push_back(timed("EnTT reactive", changed, 100, [&] {
    const auto z = static_cast<float>(++round);
    for (const entt::entity entity : std::span(entities).subspan(round % 100 * changed, changed)) {
      positions.patch(entity, [z](Position& position) { position.z = z; });
    }
    double sum = 0;
    for (const entt::entity entity : updated) sum += positions.get(entity).z;
    updated.clear();
    check(sum == static_cast<double>(changed * round), "the changed are listed");
  }));
#endif
  faster_than(report, report.compare(measure, "ns/change", contenders), "Tickhall, each_of", "EnTT reactive", 4);
}

}  // namespace
}  // namespace tickhall::bench

int main(int argc, char** argv) {
  using namespace tickhall::bench;
  Report report(argc, argv);
  measure_step(report, 75'000);
  measure_step(report, 1'000'000);
  measure_spreading(report);
  measure_spawning(report);
  measure_toggling(report);
  measure_changes(report);
  return report.finish();
}
