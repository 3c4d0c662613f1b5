# The generator needs only the descriptors, so a change to the ECS does not regenerate every schema.
tickhall_library(descriptors
  SOURCES descriptor_codec.cpp layout.cpp
  PUBLIC tickhall_base
  PRIVATE fmt::fmt)
tickhall_wire_schema(tickhall_descriptors descriptors)

if(tickhall_uses_ports)
  add_executable(tickhall::generate IMPORTED GLOBAL)
  set_target_properties(tickhall::generate PROPERTIES IMPORTED_LOCATION ${TICKHALL_NATIVE_GENERATOR})
else()
  tickhall_program(generate
    SOURCES generator/cpp_names.cpp generator/header_writer.cpp generator/main.cpp generator/schema_reader.cpp
    LINK tickhall_descriptors flatbuffers::flatbuffers fmt::fmt glm::glm)
  add_executable(tickhall::generate ALIAS tickhall-generate)
  tickhall_outside_tick(tickhall-generate)
endif()

tickhall_library(schema
  SOURCES checkpoint_load.cpp checkpoint_save.cpp convert.cpp field_digests.cpp json_read.cpp json_write.cpp lanes.cpp
          made_up.cpp native.cpp world_hash.cpp
  PUBLIC tickhall_descriptors tickhall_ecs glm::glm
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash)
tickhall_wire_schema(tickhall_schema checkpoint)
