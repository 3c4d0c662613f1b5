# Chooses the ENet to link, and sets tickhall_enet_library to it.
#
# Tickhall replaces ENet's platform functions and relies on its insides (see shared/net/enet/). The system's library will
# do only if it is of a known version and calls those functions through the dynamic linker, which one linked with
# -Bsymbolic-functions, a DLL or a macOS library does not. Otherwise the pinned source is compiled, without them.
set(TICKHALL_ENET auto CACHE STRING "auto, or private to compile ENet even if the system's would do")
include(${PROJECT_SOURCE_DIR}/ports/fetch.cmake)

function(_tickhall_probe_enet out)
  set(${out} OFF PARENT_SCOPE)
  if(TICKHALL_ENET STREQUAL private OR CMAKE_CROSSCOMPILING OR WIN32)
    return()
  endif()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(probed_enet QUIET libenet)
  if(NOT probed_enet_FOUND)
    return()
  endif()
  try_run(status compiled SOURCES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/enet_probe.cpp NO_CACHE
          COMPILE_DEFINITIONS ${probed_enet_CFLAGS} LINK_LIBRARIES ${probed_enet_LINK_LIBRARIES})
  if(compiled AND status EQUAL 0)
    set(${out} ON PARENT_SCOPE)
  endif()
endfunction()

if(NOT TICKHALL_ENET MATCHES "^(auto|private)$")
  message(FATAL_ERROR "TICKHALL_ENET is auto or private, not ${TICKHALL_ENET}")
endif()
_tickhall_probe_enet(tickhall_uses_system_enet)
if(tickhall_uses_system_enet)
  message(STATUS "ENet: the system's")
  set(tickhall_enet_library PkgConfig::enet)
  return()
endif()

message(STATUS "ENet: compiled from its pinned source")
tickhall_fetch(enet tickhall_enet_source)
enable_language(C)
set(sources callbacks.c host.c list.c packet.c peer.c protocol.c)
list(TRANSFORM sources PREPEND ${tickhall_enet_source}/)
add_library(tickhall_enet STATIC ${sources})
target_include_directories(tickhall_enet SYSTEM PUBLIC $<BUILD_INTERFACE:${tickhall_enet_source}/include>)
set_target_properties(tickhall_enet PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
if(WIN32)
  target_link_libraries(tickhall_enet PRIVATE ws2_32)
endif()
set(tickhall_enet_library tickhall_enet)
