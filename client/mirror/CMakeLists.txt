tickhall_library(mirror
  SOURCES mirror.cpp timeline.cpp translation.cpp world_writer.cpp
  PUBLIC tickhall_replica)
tickhall_vectorise(tickhall_mirror)
