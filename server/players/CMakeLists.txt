tickhall_library(players
  SOURCES database.cpp profile_store.cpp sanctions.cpp tickets.cpp
  PUBLIC tickhall_log tickhall_net tickhall_protocol
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenSSL::SSL PkgConfig::sodium PkgConfig::sqlite)
tickhall_outside_tick(tickhall_players)
