# Builds for browsers with the Emscripten that ports/emscripten provides. `./dev web` installs this file as
# toolchain.cmake, in the folder that holds the libraries.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(EMSCRIPTEN ON)

set(TICKHALL_EMSCRIPTEN "" CACHE PATH "The folder that was given to ports/emscripten")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TICKHALL_EMSCRIPTEN)
set(CMAKE_C_COMPILER ${TICKHALL_EMSCRIPTEN}/bin/emcc)
set(CMAKE_CXX_COMPILER ${TICKHALL_EMSCRIPTEN}/bin/em++)
set(CMAKE_AR ${TICKHALL_EMSCRIPTEN}/bin/emar CACHE FILEPATH "")
set(CMAKE_RANLIB ${TICKHALL_EMSCRIPTEN}/bin/emranlib CACHE FILEPATH "")
# Linking takes seconds, and the checks need none.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# libpng reports errors by longjmp.
set(CMAKE_C_FLAGS_INIT "-sSUPPORT_LONGJMP=wasm")
set(CMAKE_CXX_FLAGS_INIT "-fwasm-exceptions")

list(APPEND CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_LIST_DIR})
list(APPEND CMAKE_PREFIX_PATH /)
set(CMAKE_PROGRAM_PATH /usr/local/bin /usr/bin)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
