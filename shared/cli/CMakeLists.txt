tickhall_library(cli
  SOURCES command.cpp
  PUBLIC tickhall_base
  PRIVATE CLI11::CLI11 fmt::fmt)
# CLI11 runs once, so optimising it harder only costs build time.
target_compile_options(tickhall_cli PRIVATE $<$<CONFIG:Release>:-O1>)
