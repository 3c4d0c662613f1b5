tickhall_library(components
  SOURCES input.cpp
  PUBLIC tickhall_schema)
tickhall_engine_components(tickhall_components tickhall components presentation replication)
