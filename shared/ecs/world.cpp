#include <tickhall/ecs/world.hpp>

namespace tickhall {

World::World()
    : storage_(std::make_unique<detail::Storage>()), schedule_(std::make_unique<detail::Schedule>(*storage_)) {}

World::~World() = default;
World::World(World&&) noexcept = default;

World& World::operator=(World&& other) noexcept {
  std::swap(storage_, other.storage_);
  std::swap(schedule_, other.schedule_);
  return *this;
}

detail::Storage& detail::storage_of(const World& world) { return *world.storage_; }
detail::Schedule& detail::schedule_of(const World& world) { return *world.schedule_; }

std::vector<SystemInfo> World::systems() const {
  std::vector<SystemInfo> systems;
  for (const detail::System* system : schedule_->ordered()) systems.push_back(system->info);
  return systems;
}

void World::step() {
  constexpr detail::Stamp renumber_from = 1U << 31;
  if (storage_->moment().now >= renumber_from) storage_->renumber_stamps();
  schedule_->step(++singleton<Time>().tick);
}

}  // namespace tickhall
