tickhall_library(replica
  SOURCES message_reader.cpp replica.cpp scene.cpp store.cpp
  PUBLIC tickhall_codec)
