tickhall_library(prediction
  SOURCES action_effects.cpp drawn_world.cpp foresight.cpp ghosts.cpp glance.cpp predictor.cpp
  PUBLIC tickhall_mirror tickhall_motion
  PRIVATE tickhall_schema)
