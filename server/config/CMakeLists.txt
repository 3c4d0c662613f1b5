tickhall_library(config
  SOURCES config.cpp config_file.cpp settings.cpp
  PUBLIC tickhall_cli tickhall_log tickhall_net
  PRIVATE tickhall_players fmt::fmt tomlplusplus::tomlplusplus)
tickhall_outside_tick(tickhall_config)
