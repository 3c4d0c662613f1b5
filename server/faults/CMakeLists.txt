tickhall_library(faults
  SOURCES checks.cpp examiner.cpp fault.cpp growth.cpp world_difference.cpp
  PUBLIC tickhall_game
  PRIVATE fmt::fmt)
