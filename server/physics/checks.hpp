// Refuses values that would poison the solver. Each throws UsageError, naming the entity, the component and the value.
#pragma once

#include <string_view>

#include <tickhall/physics.hpp>

namespace tickhall::detail {

/// `what` reads as in "Velocity". With no entity, it is a singleton's or an argument's.
Vec3 finite(Entity entity, std::string_view what, Vec3 value);
Quat unit_rotation(Entity entity, std::string_view what, Quat value);

void check_body(Entity entity, const Body& body);
void check_pivot(Entity entity, const Pivot& pivot);

}  // namespace tickhall::detail
