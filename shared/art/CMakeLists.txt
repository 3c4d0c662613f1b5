tickhall_library(art
  SOURCES art.cpp art_codec.cpp model.cpp ogg.cpp picture_file.cpp png.cpp pose.cpp tiles.cpp
  PUBLIC tickhall_components tickhall_parcels
  PRIVATE fmt::fmt PkgConfig::vorbisfile PkgConfig::zstd)
tickhall_wire_schema(tickhall_art parcel)
