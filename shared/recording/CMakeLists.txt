tickhall_library(recording
  SOURCES chunk_file.cpp payloads.cpp reader.cpp recorded_parcels.cpp save_file.cpp writer.cpp
  PUBLIC tickhall_codec tickhall_parcels
  PRIVATE fmt::fmt PkgConfig::xxhash PkgConfig::zstd)
tickhall_wire_schema(tickhall_recording recording)
