# Finds the libraries, each in the lowest version that has what Tickhall calls. This file is installed with the package,
# whose libraries are static, so a game's build finds them too. It sets tickhall_missing to those that it lacks.
set(tickhall_missing)

# Versions are compared here, because some packages' own files refuse any later major version.
macro(_tickhall_find_package name lowest)
  find_package(${name} QUIET)
  if(NOT ${name}_FOUND OR (${name}_VERSION AND ${name}_VERSION VERSION_LESS ${lowest}))
    list(APPEND tickhall_missing "${name} ${lowest}")
  endif()
endmacro()

# Makes PkgConfig::NAME.
macro(_tickhall_find_module name module lowest)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module}>=${lowest})
  if(NOT TARGET PkgConfig::${name})
    list(APPEND tickhall_missing "${module} ${lowest}")
  endif()
endmacro()

macro(_tickhall_stand_in name target)
  if(NOT TARGET ${name} AND TARGET ${target})
    add_library(${name} INTERFACE IMPORTED)
    target_link_libraries(${name} INTERFACE ${target})
  endif()
endmacro()

if(EMSCRIPTEN)
  add_library(Threads::Threads INTERFACE IMPORTED)
else()
  find_package(Threads REQUIRED)
endif()

if(tickhall_uses_ports)
  find_package(tickhall_ports REQUIRED)
  return()
endif()

find_package(PkgConfig REQUIRED)
_tickhall_find_package(FlatBuffers 2.0.8)
_tickhall_find_package(glm 0.9.9)
_tickhall_find_package(fmt 9.1)
_tickhall_find_package(spdlog 1.10)
_tickhall_find_package(nlohmann_json 3.11)
_tickhall_find_package(CLI11 2.1)
_tickhall_find_package(tomlplusplus 3.3)
_tickhall_find_package(OpenSSL 3.0)
_tickhall_find_module(sodium libsodium 1.0.18)
_tickhall_find_module(zstd libzstd 1.5)
_tickhall_find_module(xxhash libxxhash 0.8)
_tickhall_find_module(bullet bullet 3.06)
_tickhall_find_module(sndfile sndfile 1.0.31)
_tickhall_find_module(sqlite sqlite3 3.37)
if(tickhall_uses_system_enet)
  _tickhall_find_module(enet libenet 1.3.17)
endif()

# Fedora has only the shared FlatBuffers.
_tickhall_stand_in(flatbuffers::flatbuffers flatbuffers::flatbuffers_shared)

if(NOT tickhall_is_being_built)
  return()
endif()

# Of Boost only Asio and Beast are used, and they are only headers.
find_package(Boost 1.74 CONFIG QUIET)
if(NOT Boost_FOUND)
  list(APPEND tickhall_missing "Boost 1.74")
endif()

if(TICKHALL_BUILD_CLIENT)
  _tickhall_find_package(SDL2 2.24)
  _tickhall_find_package(SDL2_ttf 2.20)
  _tickhall_find_package(PNG 1.6)
  _tickhall_stand_in(SDL2_ttf::SDL2_ttf SDL2_ttf::SDL2_ttf-static)
  _tickhall_find_module(epoxy epoxy 1.5)
  _tickhall_find_module(fribidi fribidi 1.0)
  if(NOT WIN32)
    _tickhall_find_package(Fontconfig 2.13)
  endif()
endif()
