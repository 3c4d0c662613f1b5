# Builds for 64-bit Windows with MinGW-w64. `./dev windows` installs this file as toolchain.cmake, in the folder that
# holds the libraries and Tickhall itself.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# GCC does not align the stack for AVX on Windows, yet it stores vectors there as if it did.
set(CMAKE_CXX_FLAGS_INIT "-Wa,-muse-unaligned-vector-move")
# See mend_mingw.cmake.
if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/include/mended)
  string(APPEND CMAKE_CXX_FLAGS_INIT " -isystem \"${CMAKE_CURRENT_LIST_DIR}/include/mended\"")
endif()
# The programs need no DLL that Windows lacks, and get the 8 MiB of stack that they have on Linux.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -Wl,--stack,8388608")

list(APPEND CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_LIST_DIR})
list(APPEND CMAKE_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

find_program(TICKHALL_WINE wine)
if(TICKHALL_WINE)
  set(CMAKE_CROSSCOMPILING_EMULATOR ${TICKHALL_WINE})
endif()
