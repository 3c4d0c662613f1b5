# Before 12.3, GCC's std::filesystem::path reads a narrow string as Latin-1 on Windows, yet writes one as UTF-8 (its
# bug 95048). This installs a corrected copy of that header, which the toolchain file puts ahead of the compiler's.
find_file(path_header bits/fs_path.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_CMAKE_FIND_ROOT_PATH)
if(path_header AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12.3)
  file(READ ${path_header} text)
  string(REPLACE "struct _UCvt : std::codecvt<wchar_t, char, std::mbstate_t>"
                 "struct _UCvt : std::codecvt_utf8_utf16<wchar_t>" text "${text}")
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/fs_path.h "${text}")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/fs_path.h DESTINATION include/mended/bits)
endif()
