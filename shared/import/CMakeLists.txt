# The parts of Assets that read users' files. They never run on what a server sends, and no browser has them.
tickhall_library(import
  SOURCES art_files.cpp gltf/accessor.cpp gltf/file.cpp gltf/level.cpp gltf/material.cpp gltf/model_builder.cpp
          gltf/surface.cpp loading.cpp sound_file.cpp tiled/cells.cpp tiled/document.cpp tiled/map.cpp tiled/tilesets.cpp
          tiled/walls.cpp
  PUBLIC tickhall_assets
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::pugixml PkgConfig::sndfile PkgConfig::sodium
          PkgConfig::tinygltf PkgConfig::zstd ZLIB::ZLIB)
tickhall_outside_tick(tickhall_import)
target_compile_definitions(tickhall_import PRIVATE ZLIB_CONST)
