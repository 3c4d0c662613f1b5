// Saves and restores a world exactly (schemas/checkpoint.fbs): save, load and step equals just stepping.
#pragma once

#include <string>
#include <vector>

#include <tickhall/bytes.hpp>
#include <tickhall/ecs/world.hpp>
#include <tickhall/error.hpp>

namespace tickhall::detail {

inline constexpr std::uint32_t checkpoint_version = 1;

/// Between steps only. Throws UsageError if the world stores a plain C++ type that is neither state nor a resource.
Bytes save_checkpoint(const World& world);

struct LoadReport {
  /// Stored components and fields that this build no longer has, such as "Health" or "Player.team".
  std::vector<std::string> dropped;
};

/// Replaces the entities and singletons of a world that has its types declared and its systems added. Types, fields
/// and systems are matched by name. State components come back as defaults, and each system's next SystemRun says
/// `rebuild`. Safe on any bytes at any alignment, but after an error the world is fit only to be thrown away.
Result<LoadReport> load_checkpoint(World& world, ByteView checkpoint);

/// The value of SavedSystem.listens_to.
std::string describe_listening(const Storage& storage, const System& system);

}  // namespace tickhall::detail
