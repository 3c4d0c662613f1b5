tickhall_test(characters ONE_THREAD
  SOURCES arena_test.cpp bodies_test.cpp effects_test.cpp prediction_test.cpp shooting_test.cpp
  LINK tickhall_arena tickhall_testkit)
if(TARGET characters_test)
  target_include_directories(characters_test PRIVATE ${PROJECT_SOURCE_DIR}/testkit)
endif()
