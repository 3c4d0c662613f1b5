# What every program uses. ENet is not here: cmake/enet.cmake builds it, on any system.

tickhall_fetch(fmtlib from)
port(fmt::fmt FROM ${from} HEADERS include/fmt SOURCES src/format.cc LICENCE LICENSE.rst)

tickhall_fetch(glm from)
port(glm::glm FROM ${from} HEADERS glm LICENCE copying.txt)

tickhall_fetch(nlohmann-json3 from)
port(nlohmann_json::nlohmann_json FROM ${from} HEADERS include/nlohmann LICENCE LICENSE.MIT)

if(NOT EMSCRIPTEN)
  tickhall_fetch(cli11 from)
  port(CLI11::CLI11 FROM ${from} HEADERS include/CLI LICENCE LICENSE)
endif()

tickhall_fetch(xxhash from)
port(PkgConfig::xxhash FROM ${from} HEADERS xxhash.h SOURCES xxhash.c LICENCE LICENSE)

tickhall_fetch(libzstd from)
port(PkgConfig::zstd FROM ${from} HEADERS lib/zstd.h lib/zstd_errors.h
     SOURCES lib/common/*.c lib/compress/*.c lib/decompress/*.c PRIVATE_DEFINE ZSTD_DISABLE_ASM LICENCE LICENSE)

tickhall_fetch(libsodium from)
file(GLOB_RECURSE sodium_sources ${from}/src/libsodium/*.c)
file(COPY ${from}/src/libsodium/include/ DESTINATION sodium)
file(COPY ${from}/builds/msvc/version.h DESTINATION sodium/sodium)
set(sodium_headers ${CMAKE_CURRENT_BINARY_DIR}/sodium)
port(PkgConfig::sodium FROM ${from} HEADERS ${sodium_headers}/ SOURCES ${sodium_sources} INCLUDES ${sodium_headers}/sodium
     DEFINE SODIUM_STATIC PRIVATE_DEFINE CONFIGURED NATIVE_LITTLE_ENDIAN LICENCE LICENSE)
target_compile_options(sodium PRIVATE -fwrapv)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL AMD64)
  # Each fast routine names its own instructions, and is chosen at run time.
  target_compile_definitions(sodium PRIVATE HAVE_CPUID HAVE_TI_MODE HAVE_MMINTRIN_H HAVE_EMMINTRIN_H HAVE_PMMINTRIN_H
                             HAVE_TMMINTRIN_H HAVE_SMMINTRIN_H)
endif()

tickhall_fetch(libogg from)
block()
  foreach(bits 16 32 64)
    set(SIZE${bits} int${bits}_t)
    set(USIZE${bits} uint${bits}_t)
  endforeach()
  set(INCLUDE_INTTYPES_H 0)
  set(INCLUDE_STDINT_H 1)
  set(INCLUDE_SYS_TYPES_H 0)
  configure_file(${from}/include/ogg/config_types.h.in ogg/ogg/config_types.h @ONLY)
endblock()
port(Ogg::ogg FROM ${from} HEADERS include/ogg ${CMAKE_CURRENT_BINARY_DIR}/ogg/ogg SOURCES src/*.c LICENCE COPYING)

tickhall_fetch(libvorbis from)
file(GLOB vorbis_sources ${from}/lib/*.c)
list(FILTER vorbis_sources EXCLUDE REGEX "/(barkmel|psytune|tone|vorbisenc)\\.c$")
port(PkgConfig::vorbisfile FROM ${from} HEADERS include/vorbis SOURCES ${vorbis_sources} INCLUDES lib
     PRIVATE_DEFINE alloca=__builtin_alloca LINK ogg LICENCE COPYING)

# Generated code insists on the very version of flatc, which runs on this machine. So these are this machine's headers.
find_program(flatc flatc REQUIRED)
file(REAL_PATH ${flatc} flatc)
cmake_path(GET flatc PARENT_PATH programs)
cmake_path(GET programs PARENT_PATH from)
port(flatbuffers::flatbuffers FROM ${from} LICENCE share/doc/libflatbuffers-dev/copyright)
install(DIRECTORY ${from}/include/flatbuffers DESTINATION ${header_folder})
