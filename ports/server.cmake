# What a browser has no use for: the libraries of the server, the importers and the tests.

tickhall_fetch(libboost1.83-dev from)
port(Boost::headers FROM ${from} HEADERS include/boost)
install_licence(boost ${from}/share/doc/libboost1.83-dev/copyright)

tickhall_fetch(libtomlplusplus-dev from)
port(tomlplusplus::tomlplusplus FROM ${from} HEADERS include/ LICENCE share/doc/libtomlplusplus-dev/copyright)

# Without the formats that need further libraries: FLAC, Ogg and MP3.
tickhall_fetch(libsndfile from)
block(PROPAGATE sndfile_sources)
  foreach(fact COMPILER_IS_GCC CPU_IS_LITTLE_ENDIAN HAVE_FSTAT64 HAVE_GETTIMEOFDAY HAVE_GMTIME HAVE_INTTYPES_H HAVE_IO_H
               HAVE_LRINT HAVE_LRINTF HAVE_SSIZE_T HAVE_STDBOOL_H HAVE_STDINT_H HAVE_SYS_TIME_H HAVE_SYS_TYPES_H
               HAVE_UNISTD_H HAVE_DECL_S_IRGRP OS_IS_WIN32 USE_WINDOWS_API)
    set(${fact} 1)
  endforeach()
  foreach(type DOUBLE INT64_T LONG_LONG OFF_T SIZE_T SSIZE_T VOIDP)
    set(SIZEOF_${type}_CODE "#define SIZEOF_${type} 8")
  endforeach()
  set(PACKAGE_NAME libsndfile)
  set(CPACK_PACKAGE_VERSION_FULL 1.2.2)
  configure_file(${from}/src/config.h.cmake sndfile/config.h)
  file(GLOB sndfile_sources ${from}/src/*.c)
  list(FILTER sndfile_sources EXCLUDE REGEX "/(test_[^/]*|new)\\.c$")
endblock()
port(PkgConfig::sndfile FROM ${from} HEADERS include/sndfile.h
     SOURCES ${sndfile_sources} src/ALAC/*.c src/G72x/g721.c src/G72x/g723_*.c src/G72x/g72x.c src/GSM610/*.c
     INCLUDES src ${CMAKE_CURRENT_BINARY_DIR}/sndfile LICENCE COPYING)

tickhall_fetch(libtinygltf-dev from)
file(CONFIGURE OUTPUT tinygltf.cpp CONTENT "#define TINYGLTF_IMPLEMENTATION\n#include <tiny_gltf.h>\n")
port(PkgConfig::tinygltf FROM ${from} HEADERS include/tiny_gltf.h SOURCES ${CMAKE_CURRENT_BINARY_DIR}/tinygltf.cpp
     DEFINE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE TINYGLTF_NO_FS LINK nlohmann_json
     LICENCE share/doc/libtinygltf-dev/copyright)
target_compile_options(tinygltf PRIVATE -O1)

tickhall_fetch(pugixml from)
port(PkgConfig::pugixml FROM ${from} HEADERS src/pugixml.hpp src/pugiconfig.hpp SOURCES src/pugixml.cpp LICENCE LICENSE.md)

include(openssl.cmake)

# Its own build joins its sources into one file, with tools that run on this machine.
tickhall_fetch(sqlite3 from)
set(joined ${CMAKE_CURRENT_BINARY_DIR}/sqlite)
if(NOT EXISTS ${joined}/sqlite3.c)
  file(MAKE_DIRECTORY ${joined})
  execute_process(COMMAND sh -c "sh '${from}/configure' --disable-tcl && make sqlite3.c" WORKING_DIRECTORY ${joined}
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endif()
port(PkgConfig::sqlite FROM ${from} HEADERS ${joined}/sqlite3.h SOURCES ${joined}/sqlite3.c
     PRIVATE_DEFINE SQLITE_OMIT_LOAD_EXTENSION LICENCE LICENSE.md)
target_compile_options(sqlite PRIVATE -O1)

tickhall_fetch(spdlog from)
port(spdlog::spdlog FROM ${from} HEADERS include/spdlog DEFINE SPDLOG_FMT_EXTERNAL LINK fmt LICENCE LICENSE)

tickhall_fetch(bullet from)
port(PkgConfig::bullet FROM ${from}
     HEADERS src/BulletCollision src/BulletDynamics src/LinearMath src/btBulletCollisionCommon.h src/btBulletDynamicsCommon.h
     SOURCES src/btBulletCollisionAll.cpp src/btBulletDynamicsAll.cpp src/btLinearMathAll.cpp LICENCE LICENSE.txt)

tickhall_fetch(googletest from)
port(GTest::gtest FROM ${from}/googletest HEADERS include/gtest SOURCES src/gtest-all.cc INCLUDES .)
port(GTest::gtest_main FROM ${from}/googletest SOURCES src/gtest_main.cc LINK gtest)
port(GTest::gmock FROM ${from}/googlemock HEADERS include/gmock SOURCES src/gmock-all.cc INCLUDES . LINK gtest)
foreach(target gtest gmock)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
# For find_package(GTest), as in a game's own tests.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/GTestConfig.cmake "find_package(tickhall_ports REQUIRED)\n")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/GTestConfig.cmake DESTINATION lib/cmake/GTest)
