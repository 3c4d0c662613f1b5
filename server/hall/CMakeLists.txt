tickhall_library(hall
  SOURCES control.cpp event_loop.cpp hall.cpp hosted_room.cpp report.cpp room_factory.cpp system.cpp tick_times.cpp
          workers.cpp
  PUBLIC tickhall_config tickhall_game tickhall_net tickhall_room
  PRIVATE tickhall_replay fmt::fmt Threads::Threads)
