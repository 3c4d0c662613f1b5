tickhall_library(screens
  SOURCES chat.cpp screens.cpp timers.cpp
  PUBLIC tickhall_game)
