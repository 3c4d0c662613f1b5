tickhall_test(art ONE_THREAD
  SOURCES delivery_test.cpp editor_level_test.cpp gltf_test.cpp name_check_test.cpp tiled_test.cpp
  LINK tickhall_characters tickhall_levels tickhall_physics tickhall_testkit nlohmann_json::nlohmann_json
       PkgConfig::sodium PkgConfig::zstd ZLIB::ZLIB)
if(TARGET art_test)
  target_include_directories(art_test PRIVATE ${PROJECT_SOURCE_DIR}/testkit)
endif()
