tickhall_library(capture
  SOURCES block_capture.cpp capture.cpp quantise_strip.cpp standings.cpp world_layout.cpp
  PUBLIC tickhall_frame)
tickhall_vectorise(tickhall_capture)
