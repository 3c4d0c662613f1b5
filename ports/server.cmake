# What only the server and the tests use.

tickhall_fetch(libasio-dev from)
port(asio::asio FROM ${from} HEADERS include/ LICENCE share/doc/libasio-dev/copyright)

tickhall_fetch(libtomlplusplus-dev from)
port(tomlplusplus::tomlplusplus FROM ${from} HEADERS include/ LICENCE share/doc/libtomlplusplus-dev/copyright)

tickhall_fetch(cpp-httplib from)
port(PkgConfig::httplib FROM ${from} HEADERS httplib.h LICENCE LICENSE)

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
