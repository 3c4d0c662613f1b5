tickhall_library(base
  SOURCES crew.cpp error.cpp files.cpp parse.cpp platform.cpp text.cpp version.cpp wide.cpp
  PRIVATE fmt::fmt Threads::Threads)
target_compile_definitions(tickhall_base PRIVATE TICKHALL_VERSION="${PROJECT_VERSION}")
