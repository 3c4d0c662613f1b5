tickhall_test(levels
  SOURCES level_test.cpp
  LINK tickhall_levels)
