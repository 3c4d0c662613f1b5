tickhall_library(room
  SOURCES content.cpp input_buffer.cpp room.cpp room_client.cpp seat_book.cpp
  PUBLIC tickhall_capture tickhall_game tickhall_protocol
  PRIVATE tickhall_replication)
