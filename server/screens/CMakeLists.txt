tickhall_library(screens
  SOURCES screens.cpp timers.cpp
  PUBLIC tickhall_game)
