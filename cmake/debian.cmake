# The Debian package that cpack makes.

# dpkg-shlibdeps adds the libraries that the programs link. These are what it takes to build and test a game.
set(depends
    cmake flatbuffers-compiler g++ libbullet-dev libcli11-dev libenet-dev libflatbuffers-dev
    libfmt-dev libglm-dev libgtest-dev libsndfile1-dev libsodium-dev libspdlog-dev libsqlite3-dev libssl-dev
    libpugixml-dev libtinygltf-dev libtomlplusplus-dev libvorbis-dev libxxhash-dev libzstd-dev make nlohmann-json3-dev
    pkg-config zlib1g-dev)
if(TICKHALL_BUILD_CLIENT)
  # The client loads these as it runs, also without a display.
  list(APPEND depends fonts-dejavu-core fonts-play libegl-mesa0 libegl1 libgl1 libgl1-mesa-dri)
  # For players' names in Chinese, Japanese and Korean.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-droid-fallback)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tickhall authors <tickhall@localhost>" CACHE STRING "The Debian package's maintainer")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The dedicated server with its games, the client and the bots, and the libraries,
headers and CMake package with which to write a game of your own.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
