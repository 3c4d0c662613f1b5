tickhall_library(arena
  SOURCES arena.cpp art.cpp bots.cpp hud.cpp map.cpp
  PUBLIC tickhall_ai tickhall_characters tickhall_levels tickhall_physics tickhall_screens)
tickhall_components(tickhall_arena arena_components.fbs)

# art.cpp includes them, since a static library's file that nothing names would be left out.
foreach(name fighter map)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/tickhall_arena/arena_${name}.inc)
  add_custom_command(
    OUTPUT ${output}
    COMMAND tickhall::generate --embed ${CMAKE_CURRENT_SOURCE_DIR}/art/${name}.glb ${output} art/${name}.glb
            tickhall::arena::definition
    DEPENDS tickhall::generate art/${name}.glb
    VERBATIM)
  target_sources(tickhall_arena PRIVATE ${output})
endforeach()
target_compile_options(tickhall_arena PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Wno-overlength-strings>)
