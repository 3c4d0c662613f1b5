tickhall_library(physics
  SOURCES checks.cpp contacts.cpp form_shape.cpp physics_object.cpp physics_world.cpp sweeps.cpp systems.cpp
  PUBLIC tickhall_game
  PRIVATE fmt::fmt PkgConfig::bullet)
