tickhall_library(protocol
  SOURCES end_reason.cpp input_buffer.cpp inputs.cpp messages.cpp player_key.cpp secrets.cpp
  PUBLIC tickhall_base
  PRIVATE tickhall_net PkgConfig::sodium)
tickhall_wire_schema(tickhall_protocol protocol)
