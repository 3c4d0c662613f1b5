tickhall_test(hunt SOURCES hunt_test.cpp LINK tickhall_bazaar_game tickhall_testkit nlohmann_json::nlohmann_json)
target_compile_definitions(hunt_test PRIVATE TICKHALL_BAZAAR_SERVER="$<TARGET_FILE:bazaar_server>")
add_dependencies(hunt_test bazaar_server tickhall-server)
