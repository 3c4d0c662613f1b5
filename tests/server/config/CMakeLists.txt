tickhall_test(config SOURCES config_test.cpp LINK tickhall_http)
