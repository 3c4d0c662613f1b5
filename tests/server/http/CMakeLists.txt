tickhall_test(http ONE_THREAD SOURCES output_test.cpp LINK tickhall_http)
