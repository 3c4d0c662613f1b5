tickhall_library(levels
  SOURCES editor_level.cpp json_document.cpp level.cpp level_reader.cpp prefab_parts.cpp
  PUBLIC tickhall_game
  PRIVATE tickhall_ai fmt::fmt nlohmann_json::nlohmann_json)
tickhall_outside_tick(tickhall_levels)
