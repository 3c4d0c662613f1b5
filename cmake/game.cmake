# tickhall_game(NAME FILE...) builds a game from its sources and .fbs schemas, one of which defines tickhall::this_game.
# It makes the program NAME-server, and the library NAME-game for tests to link. This file is installed with the package.
function(tickhall_game name)
  set(sources ${ARGN})
  set(schemas ${ARGN})
  list(FILTER sources EXCLUDE REGEX "\\.fbs$")
  list(FILTER schemas INCLUDE REGEX "\\.fbs$")
  if(NOT sources)
    message(FATAL_ERROR "tickhall_game needs a name and a source file, as in tickhall_game(pong pong.cpp pong.fbs)")
  endif()

  add_library(${name}-game OBJECT ${sources})
  target_link_libraries(${name}-game PUBLIC tickhall::game)
  tickhall_components(${name}-game ${schemas} REGISTER)

  add_executable(${name}-server)
  target_link_libraries(${name}-server PRIVATE ${name}-game tickhall::main)
endfunction()
