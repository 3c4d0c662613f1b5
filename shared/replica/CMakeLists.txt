tickhall_library(replica
  SOURCES event_gate.cpp message_reader.cpp replica.cpp scene.cpp store.cpp
  PUBLIC tickhall_codec)
