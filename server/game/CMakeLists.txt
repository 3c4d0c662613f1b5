tickhall_library(game
  SOURCES built_in_systems.cpp game.cpp missing_parts.cpp own_parts.cpp simulation.cpp
  PUBLIC tickhall_assets tickhall_components tickhall_import tickhall_motion
  PRIVATE fmt::fmt)
tickhall_engine_components(tickhall_game tickhall/detail physics screens)
