tickhall_library(cli
  SOURCES command.cpp env_file.cpp
  PUBLIC tickhall_base
  PRIVATE CLI11::CLI11 fmt::fmt)
tickhall_outside_tick(tickhall_cli)
