# tickhall_game(NAME FILE... [EMBED FILE...] [ASSETS FOLDER...]) builds a game from its sources and .fbs schemas, one of
# which defines tickhall::this_game. The files after EMBED are built in, for Game::file. Each folder after ASSETS is
# copied beside the server, where Assets' load_ functions find it. It makes the program NAME-server, and the library
# NAME-game for tests to link. This file is installed with the package.
function(tickhall_game name)
  cmake_parse_arguments(arg "" "" "EMBED;ASSETS" ${ARGN})
  set(sources ${arg_UNPARSED_ARGUMENTS})
  set(schemas ${arg_UNPARSED_ARGUMENTS})
  list(FILTER sources EXCLUDE REGEX "\\.fbs$")
  list(FILTER schemas INCLUDE REGEX "\\.fbs$")
  if(NOT sources)
    message(FATAL_ERROR "tickhall_game needs a name and a source file, as in tickhall_game(pong pong.cpp pong.fbs)")
  endif()

  add_library(${name}-game OBJECT ${sources})
  target_link_libraries(${name}-game PUBLIC tickhall::game)
  tickhall_components(${name}-game ${schemas} REGISTER)

  foreach(file IN LISTS arg_EMBED)
    cmake_path(ABSOLUTE_PATH file OUTPUT_VARIABLE path)
    string(SHA1 key "${file}")
    set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}-game/embedded_${key}.cpp)
    add_custom_command(
      OUTPUT ${output}
      COMMAND tickhall::generate --embed ${path} ${output} ${file}
      DEPENDS tickhall::generate ${path}
      COMMENT "Embedding ${file}"
      VERBATIM)
    target_sources(${name}-game PRIVATE ${output})
  endforeach()

  # This takes a third off each recompile, but defeats ccache, and clang's tools cannot read what GCC precompiled.
  get_target_property(installed tickhall::game IMPORTED)
  if(installed AND NOT CMAKE_CXX_COMPILER_LAUNCHER AND NOT CMAKE_EXPORT_COMPILE_COMMANDS AND NOT CMAKE_CXX_CLANG_TIDY)
    target_precompile_headers(${name}-game PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<tickhall/game.hpp$<ANGLE-R>>")
  endif()

  add_executable(${name}-server)
  target_link_libraries(${name}-server PRIVATE ${name}-game tickhall::main)
  foreach(folder IN LISTS arg_ASSETS)
    if(NOT IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder} OR folder MATCHES "^\\.")
      message(FATAL_ERROR "ASSETS takes folders inside ${CMAKE_CURRENT_SOURCE_DIR}, and ${folder} is none")
    endif()
    file(GLOB_RECURSE files CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*)
    set_property(TARGET ${name}-server APPEND PROPERTY TICKHALL_ASSETS ${folder})
    set(beside ${CMAKE_CURRENT_BINARY_DIR})
    if(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
      set(beside ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
    endif()
    if(NOT beside STREQUAL CMAKE_CURRENT_SOURCE_DIR)
      string(SHA1 key "${folder}")
      set(stamp ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}-game/assets_${key}.stamp)
      add_custom_command(
        OUTPUT ${stamp}
        COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${beside}/${folder}
        COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
        DEPENDS ${files}
        COMMENT "Copying ${folder}"
        VERBATIM)
      target_sources(${name}-game PRIVATE ${stamp})
    endif()
  endforeach()
  _tickhall_page_commands(copy_page $<TARGET_FILE_DIR:${name}-server>)
  if(copy_page)
    add_custom_command(TARGET ${name}-server POST_BUILD ${copy_page} VERBATIM)
  endif()
endfunction()

# The commands that put the browser client where a server in `folder` finds it. None if Tickhall came without it.
function(_tickhall_page_commands out folder)
  get_property(page GLOBAL PROPERTY TICKHALL_PAGE_FOLDER)
  set(${out} "" PARENT_SCOPE)
  if(page AND EXISTS ${page}/index.html)
    set(${out} COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}/tickhall-web
               COMMAND ${CMAKE_COMMAND} -E copy_directory ${page} ${folder}/tickhall-web PARENT_SCOPE)
  endif()
endfunction()
