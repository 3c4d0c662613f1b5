tickhall_library(hall
  SOURCES control.cpp credentials.cpp hall.cpp hall_door.cpp hosted_room.cpp quick_play.cpp report.cpp room_factory.cpp
          strain.cpp tick_times.cpp watched.cpp workers.cpp
  PUBLIC tickhall_config tickhall_game tickhall_room tickhall_storage tickhall_transport
  PRIVATE $<BUILD_INTERFACE:Boost::headers> fmt::fmt Threads::Threads)
tickhall_plain_when_sanitized(tickhall_hall)
