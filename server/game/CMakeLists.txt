tickhall_library(game
  SOURCES actions.cpp aiming.cpp built_in_systems.cpp game.cpp missing_parts.cpp name_check.cpp offers.cpp own_parts.cpp
          ranking.cpp simulation.cpp
  PUBLIC tickhall_assets tickhall_components tickhall_import tickhall_motion
  PRIVATE fmt::fmt)
tickhall_engine_components(tickhall_game tickhall/detail identity physics screens)
