tickhall_test(client_app SOURCES command_line_test.cpp launch_test.cpp playing_test.cpp replaying_test.cpp viewing_test.cpp
              LINK nlohmann_json::nlohmann_json)
target_compile_definitions(client_app_test PRIVATE TICKHALL_PARTY_SERVER="$<TARGET_FILE:party_server>")
add_dependencies(client_app_test party_server tickhall-client tickhall-server)
