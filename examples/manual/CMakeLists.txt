# The code that the manual quotes, page by page, with tests that run it. It compiles as one file, which is quicker.
add_executable(manual-test ai.cpp art.cpp components.cpp game.cpp input.cpp levels.cpp physics.cpp presentation.cpp
                           recipes.cpp screens.cpp)
set_target_properties(manual-test PROPERTIES UNITY_BUILD ON)
target_link_libraries(manual-test PRIVATE tickhall::testkit GTest::gtest_main)
tickhall_components(manual-test manual.fbs)
gtest_discover_tests(manual-test TEST_PREFIX Manual. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                     PROPERTIES LABELS examples)

# Stand-ins for the files that art.cpp loads.
set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
configure_file(${root}/server/games/arena/art/fighter.glb art/hero.glb COPYONLY)
configure_file(${root}/server/games/arena/art/fighter.glb art/torch.glb COPYONLY)
configure_file(${root}/server/games/arena/art/map.glb art/level.glb COPYONLY)
configure_file(${root}/tests/support/art/left.ogg art/theme.ogg COPYONLY)
