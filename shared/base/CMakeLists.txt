tickhall_library(base
  SOURCES error.cpp files.cpp parse.cpp platform.cpp text.cpp version.cpp wide.cpp
  PRIVATE fmt::fmt)
target_compile_definitions(tickhall_base PRIVATE TICKHALL_VERSION="${PROJECT_VERSION}")
