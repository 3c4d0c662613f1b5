tickhall_test(storage SOURCES recording_test.cpp saving_test.cpp LINK tickhall_balls tickhall_swarm tickhall_testkit)
target_include_directories(storage_test PRIVATE ${PROJECT_SOURCE_DIR}/testkit)
