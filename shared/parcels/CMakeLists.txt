tickhall_library(parcels
  SOURCES catalogue.cpp parcel.cpp parcel_cache.cpp
  PUBLIC tickhall_base
  PRIVATE fmt::fmt PkgConfig::sodium)
tickhall_wire_schema(tickhall_parcels catalogue)
