tickhall_test(storage
  SOURCES backup_test.cpp crashes_test.cpp recording_test.cpp saving_test.cpp set_up_test.cpp soak_test.cpp
  LINK tickhall_balls tickhall_hall tickhall_swarm tickhall_testkit)
target_include_directories(storage_test PRIVATE ${PROJECT_SOURCE_DIR}/testkit)
