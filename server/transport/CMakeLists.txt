tickhall_library(transport
  SOURCES event_loop.cpp gateway.cpp udp/udp_listener.cpp
  PUBLIC tickhall_net
  PRIVATE $<BUILD_INTERFACE:Boost::headers>)
