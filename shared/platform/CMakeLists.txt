if(WIN32)
  set(system windows)
else()
  # Emscripten has these too, with files in memory. A page never reaches the sockets, threads or processes.
  set(system posix)
endif()

# It uses no other library, so `./dev lint` can compile it for every system. Of base it has only inline code.
tickhall_library(platform
  SOURCES sockets.cpp ${system}/child_process.cpp ${system}/crashes.cpp ${system}/datagrams.cpp ${system}/files.cpp
          ${system}/process.cpp ${system}/stop_requests.cpp
  PRIVATE Threads::Threads)

if(WIN32)
  target_sources(tickhall_platform PRIVATE windows/thread_exit.cpp)
  target_link_libraries(tickhall_platform PRIVATE psapi winmm ws2_32)
  # Each program gets the manifest, which makes its arguments, variables and file names UTF-8.
  if(MSVC)
    set(manifest program.manifest)
  else()
    set(manifest program.rc)
  endif()
  set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  target_sources(tickhall_platform INTERFACE
                 $<BUILD_INTERFACE:$<${is_program}:${CMAKE_CURRENT_SOURCE_DIR}/windows/${manifest}>>
                 $<INSTALL_INTERFACE:$<${is_program}:$<INSTALL_PREFIX>/share/tickhall/${manifest}>>)
endif()

if(EMSCRIPTEN)
  # Its C library's own CMSG_NXTHDR has this fault.
  target_compile_options(tickhall_platform PRIVATE -Wno-sign-compare)
endif()
