tickhall_library(watch
  SOURCES build.cpp project_files.cpp served_game.cpp watch.cpp
  PUBLIC tickhall_config
  PRIVATE fmt::fmt)
tickhall_outside_tick(tickhall_watch)
