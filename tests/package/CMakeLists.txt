# The project that `new` writes, compiled here so that it meets the same warnings and linters as the rest.
set(starter ${PROJECT_SOURCE_DIR}/server/commands/starter)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
tickhall_game(starter ${starter}/game.cpp ${starter}/game_components.fbs)
tickhall_test(starter SOURCES ${starter}/game_test.cpp LINK starter-game tickhall::testkit)

foreach(target starter-game candles four-in-a-row-game four-in-a-row-test manual-test print-world)
  tickhall_compile_options(${target})
endforeach()
tickhall_unoptimised(four-in-a-row-test)
tickhall_unoptimised(manual-test)

tickhall_test(package SOURCES manual_test.cpp package_test.cpp)
target_compile_definitions(package_test PRIVATE TICKHALL_EXAMPLE_FOLDER="$<TARGET_FILE_DIR:candles>")
add_dependencies(package_test candles four-in-a-row-server manual-test print-world tickhall-server)

if(TICKHALL_INSTALL AND NOT TICKHALL_SANITIZE AND NOT WIN32)
  add_test(NAME Installed.ANewGameBuildsPlaysAndReplays COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed ${PROJECT_BINARY_DIR})
  set_tests_properties(Installed.ANewGameBuildsPlaysAndReplays PROPERTIES LABELS toolchain TIMEOUT 600
                       ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endif()
