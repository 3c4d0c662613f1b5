# tickhall_components(TARGET FILE.fbs...) generates FILE.hpp from each component schema, and puts it on the include path
# of TARGET and of whatever links it. Its keywords are for Tickhall's own use.
# This file is installed with the package.
function(tickhall_components target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REGISTER" "ROOT;PREFIX" "")
  if(NOT arg_ROOT)
    set(arg_ROOT ${CMAKE_CURRENT_BINARY_DIR}/generated/${target})
  endif()
  set(folder ${arg_ROOT}/${arg_PREFIX})
  file(MAKE_DIRECTORY ${folder})

  set(schemas)
  foreach(schema IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH schema)
    list(APPEND schemas ${schema})
  endforeach()

  foreach(schema IN LISTS schemas)
    cmake_path(GET schema STEM stem)
    cmake_path(APPEND folder ${stem} OUTPUT_VARIABLE base)
    _tickhall_generate(${target} ${schema} ${base}.hpp "" "${schemas}")
    if(arg_REGISTER)
      _tickhall_generate(${target} ${schema} ${base}_registration.cpp --register "${schemas}")
    endif()
  endforeach()

  get_target_property(type ${target} TYPE)
  if(type STREQUAL INTERFACE_LIBRARY)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${arg_ROOT}>)
  else()
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${arg_ROOT}>)
  endif()
endfunction()

function(_tickhall_generate target schema output flags all_schemas)
  get_property(engine_schemas GLOBAL PROPERTY TICKHALL_SCHEMA_FOLDER)
  cmake_path(GET output FILENAME name)
  # The copy leaves an unchanged file untouched, so that nothing recompiles for it.
  add_custom_command(
    OUTPUT ${output}
    COMMAND tickhall::generate ${flags} ${schema} ${output}.new ${engine_schemas}
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${output}.new ${output}
    DEPENDS tickhall::generate ${all_schemas} ${engine_schemas}/types.fbs
    COMMENT "Generating ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
