tickhall_test(http SOURCES output_test.cpp LINK tickhall_http)
