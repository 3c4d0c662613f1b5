tickhall_library(characters
  SOURCES actors.cpp bodies.cpp characters.cpp colliders.cpp projectiles.cpp rewind.cpp touches.cpp
  PUBLIC tickhall_game
  PRIVATE fmt::fmt)
