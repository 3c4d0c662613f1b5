// Turns the touches of a step into Touching, Contact and ContactEnded.
#pragma once

#include "physics/physics_world.hpp"

namespace tickhall::detail {

/// A system. What touched before is read from Touching alone, so a rebuilt world reports no contact twice.
void report_contacts(Query<Touching, const BodyHandle> askers, Query<const BodyHandle, With<Body>> bodies,
                     Physics& physics, const BodyLink& link, Emit<Contact> begin, Emit<ContactEnded> end);

}  // namespace tickhall::detail
