tickhall_test(replay
  SOURCES command_test.cpp debugging_test.cpp diff_test.cpp every_game_test.cpp
  LINK tickhall_arena tickhall_balls tickhall_cubes tickhall_replay tickhall_runway tickhall_swarm tickhall_testkit tickhall_waves
       nlohmann_json::nlohmann_json)
target_include_directories(replay_test PRIVATE ${PROJECT_SOURCE_DIR}/testkit)
add_dependencies(replay_test tickhall-server)
