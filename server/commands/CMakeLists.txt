set(starter_files "")
foreach(name CMakeLists.txt Dockerfile README.md game.cpp game_components.fbs game_test.cpp matches/README.md)
  file(READ starter/${name} text)
  string(APPEND starter_files "{\"${name}\", R\"file(${text})file\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS starter/${name})
endforeach()
configure_file(starter_files.cpp.in starter_files.cpp @ONLY)

tickhall_library(commands
  SOURCES admin_command.cpp backup_command.cpp exit_watchdog.cpp hunt_command.cpp new_command.cpp replay_command.cpp
          run_server.cpp serve.cpp watch_command.cpp ${CMAKE_CURRENT_BINARY_DIR}/starter_files.cpp
  PUBLIC tickhall_http
  PRIVATE tickhall_hunt tickhall_replay tickhall_watch tickhall_web fmt::fmt nlohmann_json::nlohmann_json)
tickhall_outside_tick(tickhall_commands)

tickhall_library(main SOURCES game_main.cpp PUBLIC tickhall_commands)
