tickhall_library(components
  SOURCES aim.cpp input.cpp widgets.cpp
  PUBLIC tickhall_schema)
tickhall_engine_components(tickhall_components tickhall components presentation replication)
tickhall_engine_components(tickhall_components tickhall/detail action aim art character chat rewind widgets)
