tickhall_library(application
  SOURCES application.cpp application_view.cpp display.cpp live_match.cpp presenter.cpp replay_player.cpp shot_study.cpp
          trace.cpp viewer.cpp
  PUBLIC tickhall_ui_drawing tickhall_assets tickhall_audio tickhall_play tickhall_recording fmt::fmt)
tickhall_plain_when_sanitized(tickhall_application)

if(NOT EMSCRIPTEN)
  tickhall_program(client SOURCES exhibit.cpp flags.cpp local_server.cpp main.cpp
                   LINK tickhall_application tickhall_cli tickhall_import)
  tickhall_plain_when_sanitized(tickhall-client)
  add_executable(tickhall::detail_stock_client ALIAS tickhall-client)
endif()
