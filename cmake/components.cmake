# tickhall_components(TARGET FILE.fbs...) generates FILE.hpp from each component schema, and puts it on the include path
# of TARGET and of whatever links it. This file is installed with the package.
function(tickhall_components target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ROOT;PREFIX" "")
  if(NOT arg_ROOT)
    set(arg_ROOT ${CMAKE_CURRENT_BINARY_DIR}/generated/${target})
  endif()
  get_property(engine_schemas GLOBAL PROPERTY TICKHALL_SCHEMA_FOLDER)
  set(folder ${arg_ROOT}/${arg_PREFIX})
  file(MAKE_DIRECTORY ${folder})

  set(schemas)
  foreach(schema IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH schema)
    list(APPEND schemas ${schema})
  endforeach()

  foreach(schema IN LISTS schemas)
    cmake_path(GET schema STEM stem)
    cmake_path(APPEND folder ${stem}.hpp OUTPUT_VARIABLE header)
    # The copy leaves an unchanged header untouched, so that nothing recompiles for it.
    add_custom_command(
      OUTPUT ${header}
      COMMAND tickhall::generate ${schema} ${header}.new ${engine_schemas}
      COMMAND ${CMAKE_COMMAND} -E copy_if_different ${header}.new ${header}
      DEPENDS tickhall::generate ${schemas} ${engine_schemas}/types.fbs
      COMMENT "Generating ${stem}.hpp"
      VERBATIM)
    target_sources(${target} PRIVATE ${header})
  endforeach()

  get_target_property(type ${target} TYPE)
  if(type STREQUAL INTERFACE_LIBRARY)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${arg_ROOT}>)
  else()
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${arg_ROOT}>)
  endif()
endfunction()
