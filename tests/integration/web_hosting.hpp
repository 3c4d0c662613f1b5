// A real server with --web on a stand-in for the page, and plain TCP to it.
#pragma once

#include <sstream>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>

#include "integration/hosting.hpp"
#include "support/webrtc_wire.hpp"

namespace tickhall::test {

inline const std::string upgrade_headers =
    "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

class RawConnection {
 public:
  /// `request` is a method and a target.
  RawConnection(const detail::HostAndPort& to, const std::string& request, const std::string& headers,
                const std::string& body = "") {
    socket_.connect({boost::asio::ip::make_address(to.host), to.port});
    write(request + " HTTP/1.1\r\nHost: test\r\nContent-Length: " + std::to_string(body.size()) + "\r\n" + headers +
          "\r\n" + body);
  }

  void write(const std::string& bytes) { boost::asio::write(socket_, boost::asio::buffer(bytes)); }

  /// Empty once it is closed.
  std::string read_some() {
    std::string bytes(4096, '\0');
    boost::system::error_code ignored;
    bytes.resize(socket_.read_some(boost::asio::buffer(bytes), ignored));
    return bytes;
  }

  std::string read_head() { return read_until("\r\n\r\n"); }
  std::string read_all() { return read_until("never comes"); }

 private:
  std::string read_until(std::string_view end) {
    std::string all;
    for (std::string more; all.find(end) == std::string::npos && !(more = read_some()).empty();) all += more;
    return all;
  }

  static boost::asio::io_context& context() {
    static boost::asio::io_context one;
    return one;
  }

  boost::asio::ip::tcp::socket socket_{context()};
};

struct StandInPage {
  StandInPage() {
    std::filesystem::create_directory(page);
    for (const char* name : {"secret.txt", "page/.hidden.txt", "page/notes.key"}) folder.write(name, "secret");
    folder.write("page/index.html", "front");
    folder.write("page/main-AB12.js", "plain");
    folder.write("page/main-AB12.js.gz", "packed");
  }

  ScratchFolder folder;
  std::filesystem::path page = folder / "page";
};

class WebHosted : public StandInPage, public Hosted {
 public:
  explicit WebHosted(const Arguments& arguments, const Argument& variable = "TICKHALL_ADMIN_TOKEN=" + admin_token)
      : Hosted(arguments, {variable, "TICKHALL_WEB=127.0.0.1:0", "TICKHALL_WEB_FILES=" + page.string()}) {
    const std::string line = process.wait_for_line("play at http://127.0.0.1:").value();
    web = {"127.0.0.1", static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)))};
  }

  /// The whole answer.
  std::string ask(const std::string& request, const std::string& headers = "", const std::string& body = "") const {
    return RawConnection(web, request, headers + "Connection: close\r\n", body).read_all();
  }

  nlohmann::json lobby() const {
    return nlohmann::json::parse(detail::http_call(web, {.path = "/lobby"}, patience)->body);
  }

  /// Each as "HOST PORT".
  std::vector<std::string> candidates(const std::string& page_host) const {
    std::vector<std::string> found;
    std::istringstream answer(ask("POST /webrtc", "X-Page-Host: " + page_host + "\r\n", any_offer()));
    for (std::string line; std::getline(answer, line);) {
      if (!line.starts_with("a=candidate:")) continue;
      const std::size_t host = line.find(' ', line.find("udp ") + 4) + 1;
      found.push_back(line.substr(host, line.find(" typ ") - host));
    }
    return found;
  }

  detail::HostAndPort web;
};

}  // namespace tickhall::test
