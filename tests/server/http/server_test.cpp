// The HTTP server against clients that are slow, endless, many or merely unusual.
#include <list>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <gmock/gmock.h>

#include "http/http.hpp"
#include "support/process.hpp"

namespace tickhall::detail {
namespace {

using boost::asio::ip::tcp;
using testing::EndsWith;
using testing::StartsWith;

class Http : public testing::Test {
 protected:
  void start(const HttpLimits& limits = {.deadline = test::patience}) {
    const auto echo = [this](const HttpRequest& request) {
      if (request.path == "/throw") throw std::runtime_error("no");
      return HttpResponse{.body = request.method + " " + request.path + " " + request.body,
                          .file = request.path == "/file" ? folder / "served" : ""};
    };
    server = *HttpServer::start({"127.0.0.1", 0}, echo, limits);
    address = {"127.0.0.1", static_cast<std::uint16_t>(server->port())};
  }

  tcp::socket& dial(const std::string& text) {
    tcp::socket& socket = sockets.emplace_back(context);
    socket.connect({boost::asio::ip::address_v4::loopback(), address.port});
    say(socket, text);
    return socket;
  }

  static bool say(tcp::socket& socket, const std::string& text) {
    boost::system::error_code error;
    boost::asio::write(socket, boost::asio::buffer(text), error);
    return !error;
  }

  /// Until the server closes the connection, or has said `last`.
  static std::string hear(tcp::socket& socket, std::string_view last = "\xFF") {
    std::string text;
    std::array<char, 4096> block{};
    for (boost::system::error_code error; !error && !text.ends_with(last);)
      text.append(block.data(), socket.read_some(boost::asio::buffer(block), error));
    return text;
  }

  HttpResponse get(const std::string& path) { return *http_call(address, {.path = path}, test::patience); }

  test::ScratchFolder folder;
  std::unique_ptr<HttpServer> server;
  HostAndPort address;
  boost::asio::io_context context;
  std::list<tcp::socket> sockets;
};

TEST_F(Http, AnEndlessHeaderOrBodyIsRefusedAtItsLimit) {
  start();
  EXPECT_THAT(hear(dial("GET / HTTP/1.1\r\nLong: " + std::string(20'000, 'x'))), StartsWith("HTTP/1.1 431"));
  tcp::socket& many_fields = dial("GET / HTTP/1.1\r\n");
  for (int field = 0; field < 3000; ++field) say(many_fields, "A: b\r\n");
  EXPECT_THAT(hear(many_fields), StartsWith("HTTP/1.1 431"));
  EXPECT_THAT(hear(dial("POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n")), StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(hear(dial("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1;" + std::string(150'000, 'x'))),
              StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(hear(dial("\x16\x03\x01 hello\r\n\r\n")), StartsWith("HTTP/1.1 400"));
}

TEST_F(Http, SlowClientsStarveNobodyEvenWhenTheyFillTheServer) {
  start({.deadline = test::patience, .connections = 40});
  for (int slow = 0; slow < 60; ++slow) dial("GET / HTTP/1.1\r\nSlow: ");
  EXPECT_EQ(get("/quick").body, "GET /quick ");
  EXPECT_EQ(hear(sockets.front()), "") << "the oldest has made room";
}

TEST_F(Http, TheDeadlineIsForTheWholeRequest) {
  start({.deadline = std::chrono::milliseconds(100)});
  tcp::socket& trickle = dial("GET / HTTP/1.1\r\nSlow: ");
  int sent = 0;
  ASSERT_TRUE(test::eventually([&] { return ++sent > 0 && !say(trickle, "x"); }));
  EXPECT_LT(sent, 16'000) << "it was not the limit on size";
}

TEST_F(Http, ItSpeaksAsBrowsersAndCurlExpect) {
  start();
  tcp::socket& kept_open = dial("GET /a%20b%zz?query HTTP/1.1\r\n\r\nHEAD /c HTTP/1.1\r\n\r\n");
  say(kept_open, "POST /d HTTP/1.1\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n");
  const std::string answers = hear(kept_open, "100 Continue\r\n\r\n");
  EXPECT_THAT(answers,
              testing::AllOf(testing::HasSubstr("GET /a b%zz HTTP"), testing::Not(testing::HasSubstr("GET /c"))));
  say(kept_open, "2\r\nab\r\n1\r\nc\r\n0\r\n\r\nPOST /e HTTP/1.0\r\n\r\n");
  EXPECT_THAT(hear(kept_open), testing::AllOf(testing::HasSubstr("POST /d abc"), EndsWith("POST /e ")));
  EXPECT_EQ(get("/throw").status, 500);
  EXPECT_EQ(get("/Zoë 100%?").body, "GET /Zoë 100%? ");
}

TEST_F(Http, AFileOfAnySizeArrivesWhole) {
  start();
  EXPECT_EQ(get("/file").status, 404);
  for (const std::size_t size : {0, 1, 65'536, 1'000'001}) {
    std::string content;
    for (std::size_t at = 0; at < size; ++at) content += static_cast<char>(at % 251);
    folder.write("served", content);
    ASSERT_TRUE(http_call(address, {.path = "/file"}, test::patience, folder / "copy"));
    EXPECT_TRUE(std::filesystem::exists(folder / "copy") && test::text_in(folder / "copy") == content) << size;
  }
}

TEST_F(Http, AWholeUrlMeansItsPath) {
  start();
  EXPECT_THAT(hear(dial("GET http://game.test/a?b HTTP/1.0\r\n\r\n")), EndsWith("GET /a "));
}

}  // namespace
}  // namespace tickhall::detail
