tickhall_test(client_app SOURCES command_line_test.cpp launch_test.cpp playing_test.cpp replaying_test.cpp
              LINK nlohmann_json::nlohmann_json)
add_dependencies(client_app_test tickhall-client tickhall-server)
