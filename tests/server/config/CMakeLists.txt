tickhall_test(config ONE_THREAD SOURCES config_test.cpp LINK tickhall_http)
