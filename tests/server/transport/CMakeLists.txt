tickhall_test(transport SOURCES contract_test.cpp udp_test.cpp LINK tickhall_client_transport tickhall_transport Boost::headers)
tickhall_test(webrtc ONE_THREAD SOURCES webrtc_formats_test.cpp webrtc_test.cpp
              LINK tickhall_webrtc Boost::headers fmt::fmt OpenSSL::SSL)
