tickhall_library(screens
  SOURCES screens.cpp timers.cpp
  PUBLIC tickhall_game)
tickhall_engine_components(tickhall_screens tickhall/detail screens)
