tickhall_library(arena
  SOURCES arena.cpp art.cpp bots.cpp hud.cpp map.cpp
  PUBLIC tickhall_ai tickhall_characters tickhall_physics tickhall_screens)
tickhall_components(tickhall_arena arena_components.fbs)
