tickhall_test(levels ONE_THREAD
  SOURCES level_test.cpp
  LINK tickhall_levels)
