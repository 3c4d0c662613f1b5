# The project that it watches is made of shell scripts, so that nothing has to be compiled.
if(NOT WIN32)
  tickhall_test(watch SOURCES watch_test.cpp LINK tickhall_connection tickhall_watch)
  target_compile_definitions(watch_test PRIVATE TICKHALL_BAZAAR_SERVER="$<TARGET_FILE:bazaar_server>")
  add_dependencies(watch_test bazaar_server tickhall-server)
endif()
