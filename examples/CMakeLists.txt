# The examples. They also build by themselves, against an installed Tickhall.
cmake_minimum_required(VERSION 3.25)
project(tickhall_examples LANGUAGES CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(tickhall REQUIRED)
  enable_testing()
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(candles ecs/candles.cpp)
target_link_libraries(candles PRIVATE tickhall::ecs)

tickhall_game(four-in-a-row four_in_a_row/four_in_a_row.cpp four_in_a_row/four_in_a_row.fbs)

find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(four-in-a-row-test four_in_a_row/four_in_a_row_test.cpp)
target_link_libraries(four-in-a-row-test PRIVATE four-in-a-row-game tickhall::testkit GTest::gtest_main)
gtest_discover_tests(four-in-a-row-test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS examples)

tickhall_game(gem-rush gem_rush/gem_rush.cpp gem_rush/gem_rush.fbs)
add_executable(gem-rush-test gem_rush/gem_rush_test.cpp)
target_link_libraries(gem-rush-test PRIVATE gem-rush-game tickhall::testkit GTest::gtest_main)
gtest_discover_tests(gem-rush-test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS examples)

add_executable(print-world custom_client/print_world.cpp)
target_link_libraries(print-world PRIVATE tickhall::client)

add_subdirectory(manual)
