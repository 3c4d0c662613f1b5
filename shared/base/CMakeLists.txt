tickhall_library(base
  SOURCES address.cpp crew.cpp error.cpp files.cpp pad_bytes.cpp parse.cpp text.cpp tool.cpp version.cpp wide.cpp
  PUBLIC tickhall_platform
  PRIVATE fmt::fmt Threads::Threads)
target_compile_definitions(tickhall_base PRIVATE TICKHALL_VERSION="${PROJECT_VERSION}")
