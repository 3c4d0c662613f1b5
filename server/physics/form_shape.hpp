// A Collider's or a Character's form as Bullet has it.
#pragma once

#include <memory>

#include <BulletCollision/CollisionShapes/btCollisionShape.h>

#include "collision/forms.hpp"

namespace tickhall::detail {

/// Bullet moves no triangle meshes by force, so a `dynamic` body gets a mesh's hull.
std::unique_ptr<btCollisionShape> shape_of(const motion::Form& form, bool dynamic);

}  // namespace tickhall::detail
