# What a seated player does in the client itself: looking, pointing, choosing and typing. It needs no GL.
tickhall_library(play
  SOURCES look_control.cpp menu_focus.cpp play_controls.cpp signs.cpp typing.cpp
  PUBLIC tickhall_connection tickhall_stage tickhall_ui)
