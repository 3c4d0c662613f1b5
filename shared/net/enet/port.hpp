// ENet's platform layer, replaced so that ENet touches neither a socket nor the wall clock.
//
// ENet reaches the system through a dozen functions, which port.cpp defines. The linker prefers them to the
// library's own. That is what lets us encrypt whole datagrams, batch socket calls, and run on simulated time.
#pragma once

#include <cstdint>

#include <tickhall/bytes.hpp>

namespace tickhall::detail {

class EnetOutput {
 public:
  virtual ~EnetOutput() = default;
  virtual void write(ByteView datagram) = 0;
};

/// While it lives, this is all that ENet sees of the world on this thread.
class EnetCall {
 public:
  EnetCall(std::uint32_t milliseconds, ByteView input, EnetOutput& output);
  ~EnetCall();
  EnetCall(const EnetCall&) = delete;
  EnetCall& operator=(const EnetCall&) = delete;

  static EnetCall& current();

  std::uint32_t milliseconds() const { return milliseconds_; }
  /// The datagram to receive, once.
  ByteView take_input();
  EnetOutput& output() { return output_; }

 private:
  std::uint32_t milliseconds_;
  ByteView input_;
  EnetOutput& output_;
};

/// The socket of every ENet host, by which a caller can tell that the replacement is in effect.
inline constexpr int enet_port_socket = -2;

/// Every datagram comes from, and goes to, this host and port.
inline constexpr std::uint16_t enet_port_address = 1;

}  // namespace tickhall::detail
