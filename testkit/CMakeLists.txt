tickhall_library(testkit
  SOURCES difference.cpp test_client.cpp test_match.cpp test_replay.cpp test_server.cpp
  PUBLIC tickhall_connection tickhall_room
  PRIVATE tickhall_faults tickhall_replay)
# The kit is the one place where both sides meet.
target_include_directories(tickhall_testkit PRIVATE ${PROJECT_SOURCE_DIR}/server ${PROJECT_SOURCE_DIR}/client)
