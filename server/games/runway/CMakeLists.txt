tickhall_library(runway
  SOURCES assets.cpp cameras.cpp effects.cpp field.cpp hud.cpp menus.cpp rivals.cpp rules.cpp runway.cpp ships.cpp
          track.cpp
  PUBLIC tickhall_characters tickhall_physics tickhall_screens)
tickhall_components(tickhall_runway runway_components.fbs)
