file(READ status_page.html status_page)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS status_page.html)
configure_file(status_page.cpp.in status_page.cpp @ONLY)

tickhall_library(http
  SOURCES admin_api.cpp admin_players.cpp admin_request.cpp agones.cpp http_client.cpp http_server.cpp http_text.cpp
          metrics.cpp routes.cpp status_json.cpp ${CMAKE_CURRENT_BINARY_DIR}/status_page.cpp
  PUBLIC tickhall_hall
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json $<BUILD_INTERFACE:Boost::headers>)
tickhall_outside_tick(tickhall_http)
