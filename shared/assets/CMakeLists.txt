tickhall_library(assets
  SOURCES assets.cpp blob.cpp melody.cpp pack.cpp
  PUBLIC tickhall_art
  PRIVATE fmt::fmt)
tickhall_wire_schema(tickhall_assets assets)
