tickhall_library(protocol
  SOURCES end_reason.cpp input_buffer.cpp inputs.cpp messages.cpp player_key.cpp secrets.cpp segments.cpp
  PUBLIC tickhall_parcels
  PRIVATE tickhall_net PkgConfig::sodium)
tickhall_wire_schema(tickhall_protocol protocol)
