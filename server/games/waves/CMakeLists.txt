file(READ prefabs.json prefabs)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prefabs.json)
set(levels "")
foreach(name yard foundry glacier)
  file(READ levels/${name}.json text)
  string(APPEND levels "{\"${name}\", R\"json(${text})json\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS levels/${name}.json)
endforeach()
configure_file(built_in_levels.cpp.in built_in_levels.cpp @ONLY)

tickhall_library(waves
  SOURCES arena.cpp coins.cpp cpu_players.cpp damage.cpp effects.cpp heroes.cpp hud.cpp looks.cpp menus.cpp models.cpp
          npcs.cpp paths.cpp rules.cpp shops.cpp siege.cpp sounds.cpp sprites.cpp waves.cpp weapons.cpp
          ${CMAKE_CURRENT_BINARY_DIR}/built_in_levels.cpp
  PUBLIC tickhall_characters tickhall_ai tickhall_levels tickhall_game tickhall_physics tickhall_screens)
tickhall_components(tickhall_waves waves_components.fbs)
