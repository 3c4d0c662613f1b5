# Builds the libraries that Tickhall uses from pinned packages, for a system that has no packages of them. The toolchain
# file chooses the system. They are installed as the CMake package tickhall_ports, under the names of the targets that
# cmake/dependencies.cmake finds on Linux.
#
# Sources are listed here rather than left to each library's own build, whose checks take longer than compiling.
cmake_minimum_required(VERSION 3.25)
project(tickhall_ports LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)

include(fetch.cmake)
set(header_folder include/tickhall-ports)
set(data_folder share/tickhall)

function(install_licence name file)
  install(FILES ${file} DESTINATION ${data_folder}/licences RENAME ${name}.txt)
endfunction()

# port(TARGET FROM folder [HEADERS path...] [SOURCES glob...] [INCLUDES folder...] [DEFINE definition...]
#      [PRIVATE_DEFINE definition...] [LINK target...] [LICENCE file])
# Paths are relative to FROM. Each of HEADERS is a file, a folder that is included by its name, or with a / at its end
# a folder whose files are. INCLUDES and PRIVATE_DEFINE are only for compiling it.
function(port exported)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FROM;LICENCE" "HEADERS;SOURCES;INCLUDES;DEFINE;PRIVATE_DEFINE;LINK")
  string(REGEX REPLACE ".*::" "" name ${exported})
  foreach(paths HEADERS SOURCES INCLUDES LICENCE)
    list(TRANSFORM arg_${paths} PREPEND ${arg_FROM}/ REGEX "^[^/]")
  endforeach()

  if(arg_SOURCES)
    file(GLOB sources ${arg_SOURCES})
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PRIVATE ${arg_INCLUDES})
    target_compile_definitions(${name} PRIVATE ${arg_PRIVATE_DEFINE})
    target_compile_options(${name} PRIVATE -w -ffp-contract=off -fno-strict-aliasing)
    set(scope PUBLIC)
  else()
    add_library(${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_compile_definitions(${name} ${scope} ${arg_DEFINE})
  target_link_libraries(${name} ${scope} ${arg_LINK})

  foreach(headers IN LISTS arg_HEADERS)
    cmake_path(GET headers PARENT_PATH parent)
    target_include_directories(${name} ${scope} $<BUILD_INTERFACE:${parent}>)
    if(headers MATCHES "\\.h(pp)?$")
      install(FILES ${headers} DESTINATION ${header_folder})
    else()
      install(DIRECTORY ${headers} DESTINATION ${header_folder} FILES_MATCHING REGEX "\\.(h|hpp|inl|ipp)$")
    endif()
  endforeach()
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${exported})
  install(TARGETS ${name} EXPORT tickhall_ports ARCHIVE DESTINATION lib/tickhall-ports INCLUDES DESTINATION ${header_folder})
  if(arg_LICENCE)
    install_licence(${name} ${arg_LICENCE})
  endif()
endfunction()

include(shared.cmake)
include(client.cmake)
if(NOT EMSCRIPTEN)
  include(server.cmake)
endif()

install(EXPORT tickhall_ports DESTINATION lib/cmake/tickhall_ports FILE tickhall_portsConfig.cmake)
install(FILES ${CMAKE_TOOLCHAIN_FILE} DESTINATION . RENAME toolchain.cmake)
if(MINGW)
  include(mend_mingw.cmake)
  install_licence(mingw-w64 /usr/share/doc/mingw-w64-common/copyright)
  install_licence(gcc /usr/share/doc/gcc-mingw-w64-base/copyright)
endif()
