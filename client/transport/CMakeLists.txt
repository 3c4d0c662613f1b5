tickhall_library(client_transport
  SOURCES remote_endpoint.cpp server_search.cpp
  PUBLIC tickhall_net
  PRIVATE Threads::Threads)
