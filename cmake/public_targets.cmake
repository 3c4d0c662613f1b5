# The targets that other projects link. They have the same names through find_package and add_subdirectory.

# tickhall_public_target(NAME library...) makes tickhall::NAME.
function(tickhall_public_target name)
  set(target tickhall_public_${name})
  add_library(${target} INTERFACE)
  add_library(tickhall::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(${target} INTERFACE ${ARGN})
  # A fused multiply-add rounds differently, so a recording would not re-run on a build for another processor.
  target_compile_options(${target} INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-ffp-contract=off>)
  target_compile_options(${target} INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/utf-8>)
  set_property(GLOBAL APPEND PROPERTY TICKHALL_PUBLIC_TARGETS ${target})
endfunction()

tickhall_public_target(ecs tickhall_ecs)
tickhall_public_target(game tickhall_ai tickhall_characters tickhall_levels tickhall_game tickhall_physics tickhall_screens)
tickhall_public_target(server tickhall_commands tickhall_public_game)
tickhall_public_target(main tickhall_main tickhall_public_server)
tickhall_public_target(client tickhall_connection)
tickhall_public_target(testkit tickhall_testkit tickhall_public_game)

include(${CMAKE_CURRENT_LIST_DIR}/game.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/player_folder.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  set_property(GLOBAL PROPERTY TICKHALL_PAGE_FOLDER ${TICKHALL_PAGE})
  # libenet must see the functions of enet/port.cpp, even if the enclosing project hides its symbols.
  set_target_properties(tickhall_net PROPERTIES CXX_VISIBILITY_PRESET default)
  # The six games are built only for those who name tickhall-server, or install it.
  if(NOT TICKHALL_INSTALL)
    set_property(DIRECTORY server/games PROPERTY EXCLUDE_FROM_ALL ON)
  endif()
endif()
