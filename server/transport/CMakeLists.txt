tickhall_library(transport
  SOURCES event_loop.cpp gateway.cpp quick_sealer.cpp udp/udp_listener.cpp
  PUBLIC tickhall_net
  PRIVATE $<BUILD_INTERFACE:Boost::headers> OpenSSL::SSL)

tickhall_library(webrtc
  SOURCES webrtc/crc32c.cpp webrtc/dtls.cpp webrtc/sctp.cpp webrtc/sdp.cpp webrtc/signalling.cpp webrtc/stun.cpp
          webrtc/webrtc_core.cpp webrtc/webrtc_listener.cpp
  PUBLIC tickhall_net
  PRIVATE $<BUILD_INTERFACE:Boost::headers> fmt::fmt OpenSSL::SSL PkgConfig::sodium)

tickhall_library(websocket
  SOURCES websocket/websocket_listener.cpp
  PUBLIC tickhall_net
  PRIVATE $<BUILD_INTERFACE:Boost::headers>)
tickhall_outside_tick(tickhall_websocket)
