tickhall_library(ai
  SOURCES behaviour_tree.cpp flow_field.cpp
  PUBLIC tickhall_components)
tickhall_engine_components(tickhall_ai tickhall ai)
