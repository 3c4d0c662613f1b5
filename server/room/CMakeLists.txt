tickhall_library(room
  SOURCES command_inbox.cpp glance_limit.cpp profile_desk.cpp room.cpp room_client.cpp seat_book.cpp upload.cpp welcome.cpp
  PUBLIC tickhall_capture tickhall_game tickhall_players tickhall_protocol
  PRIVATE tickhall_replication)
