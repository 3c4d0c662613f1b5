tickhall_library(hall
  SOURCES control.cpp hall.cpp hosted_room.cpp report.cpp room_factory.cpp tick_times.cpp workers.cpp
  PUBLIC tickhall_config tickhall_game tickhall_room tickhall_transport
  PRIVATE tickhall_storage $<BUILD_INTERFACE:asio::asio> fmt::fmt Threads::Threads)
