tickhall_test(replication ONE_THREAD
  SOURCES budget_test.cpp delivery_test.cpp follower_test.cpp golden_test.cpp interest_test.cpp match_test.cpp
          motions_test.cpp pace_test.cpp promises_test.cpp secrecy_test.cpp
  LINK tickhall_replication_rig tickhall_allocation_counter tickhall_motions_game tickhall_physics tickhall_swarm
       tickhall_testkit)
if(TARGET replication_test)
  target_include_directories(replication_test PRIVATE ${PROJECT_SOURCE_DIR}/testkit)
  tickhall_components(replication_test duel.fbs)
endif()

tickhall_test(crew SOURCES crew_test.cpp LINK tickhall_replication_rig)
