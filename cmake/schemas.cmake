# Code generation for this project's own schemas.

if(NOT TARGET flatbuffers::flatc)
  find_program(TICKHALL_FLATC flatc REQUIRED)
  add_executable(flatbuffers::flatc IMPORTED)
  set_target_properties(flatbuffers::flatc PROPERTIES IMPORTED_LOCATION ${TICKHALL_FLATC})
endif()

# tickhall_wire_schema(TARGET NAME) compiles schemas/NAME.fbs with flatc. TARGET, and whatever links it, can then
# include "wire/NAME_generated.h".
function(tickhall_wire_schema target name)
  set(folder ${PROJECT_BINARY_DIR}/generated/wire)
  add_custom_command(
    OUTPUT ${folder}/${name}_generated.h
    COMMAND flatbuffers::flatc --cpp --scoped-enums --cpp-std c++17 -o ${folder} ${PROJECT_SOURCE_DIR}/schemas/${name}.fbs
    DEPENDS ${PROJECT_SOURCE_DIR}/schemas/${name}.fbs
    VERBATIM)
  target_sources(${target} PRIVATE ${folder}/${name}_generated.h)
  target_link_libraries(${target} PRIVATE flatbuffers::flatbuffers)
endfunction()

set_property(GLOBAL PROPERTY TICKHALL_SCHEMA_FOLDER ${PROJECT_SOURCE_DIR}/schemas)
include(${CMAKE_CURRENT_LIST_DIR}/components.cmake)

# tickhall_engine_components(TARGET FOLDER NAME...) generates <FOLDER/NAME.hpp> from schemas/NAME.fbs.
function(tickhall_engine_components target folder)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/schemas/\\1.fbs" OUTPUT_VARIABLE schemas)
  tickhall_components(${target} ${schemas} ROOT ${PROJECT_BINARY_DIR}/generated/include PREFIX ${folder})
endfunction()
