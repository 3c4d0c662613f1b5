# What the screens show and do. It needs no GL.
tickhall_library(ui
  SOURCES chat_log.cpp connect_pages.cpp field_lines.cpp inspector.cpp launch_file.cpp menu.cpp network_history.cpp
          playback.cpp player_keys.cpp screens.cpp settings.cpp settings_json.cpp settings_pages.cpp text_entry.cpp ui_input.cpp
          viewpoint.cpp
  PUBLIC tickhall_assets tickhall_input tickhall_components tickhall_net tickhall_protocol tickhall_replica
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
tickhall_outside_tick(tickhall_ui)

tickhall_library(ui_drawing
  SOURCES draw_chat.cpp draw_inspector.cpp draw_overlays.cpp draw_replay_bar.cpp draw_screens.cpp theme.cpp
  PUBLIC tickhall_ui tickhall_render
  PRIVATE fmt::fmt)
