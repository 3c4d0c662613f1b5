tickhall_test(http SOURCES output_test.cpp server_test.cpp LINK tickhall_http Boost::headers)
