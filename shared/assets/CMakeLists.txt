tickhall_library(assets
  SOURCES assets.cpp blob.cpp melody.cpp pack.cpp png.cpp
  PUBLIC tickhall_base tickhall_components
  PRIVATE fmt::fmt)
tickhall_wire_schema(tickhall_assets assets)
