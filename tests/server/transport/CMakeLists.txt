tickhall_test(transport SOURCES contract_test.cpp udp_test.cpp LINK tickhall_client_transport tickhall_transport Boost::headers)
