tickhall_library(web
  SOURCES forwarding.cpp page_files.cpp web_site.cpp
  PUBLIC tickhall_http
  PRIVATE tickhall_webrtc tickhall_websocket fmt::fmt)
tickhall_outside_tick(tickhall_web)
