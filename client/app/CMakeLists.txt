tickhall_program(client
  SOURCES application.cpp application_view.cpp display.cpp flags.cpp live_match.cpp local_server.cpp main.cpp
          presenter.cpp replay_player.cpp trace.cpp
  LINK tickhall_ui_drawing tickhall_assets tickhall_audio tickhall_cli tickhall_connection tickhall_recording fmt::fmt)
add_executable(tickhall::detail_stock_client ALIAS tickhall-client)
