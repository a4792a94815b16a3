// The limits that take too long, or too much, to reach in the daemon.
#include "http/server.hpp"

#include <gtest/gtest.h>

#include "support/net.hpp"
#include "support/wait.hpp"

namespace tidemark::http {
namespace {

TEST(Server, ClosesAndCountsConnectionsThatAreIdleOrSlow) {
  const auto answer_at_length = [](const Request&, const Respond& respond) {
    respond(text_response(200, std::string(std::size_t{32} << 20U, 'x')));
  };
  Server server;
  const std::uint16_t port = server.listen({.name = "site",
                                            .host = "127.0.0.1",
                                            .routes = {{Route::Method::post, "/", answer_at_length}},
                                            .max_body_bytes = 10,
                                            .idle_timeout = std::chrono::milliseconds(500),
                                            .transfer_timeout = std::chrono::milliseconds(500)});
  server.start();
  const test::Socket idle = test::Socket::connect_to(port);
  const test::Socket slow_sender = test::Socket::connect_to(port);
  slow_sender.send("POST / HTTP/1.1\r\nContent-Length: 5\r\n\r\n1");
  const test::Socket never_reads = test::Socket::connect_to(port);
  never_reads.send("POST / HTTP/1.1\r\n\r\n");

  EXPECT_EQ(idle.receive(1), "");
  EXPECT_EQ(slow_sender.receive(1), "");
  EXPECT_TRUE(test::eventually([&] {
    Refusals counts = server.refusals();
    return counts[{"site", "idle_time"}] == 1 && counts[{"site", "transfer_time"}] == 2;
  }));
}

TEST(Server, ReadersThatHoldTooMuchMakeRoomForTheNextResponse) {
  const auto answer = [](const Request& request, const Respond& respond) {
    respond(text_response(200, std::string(request.query.empty() ? 1 : std::size_t{40} << 20U, 'x')));
  };
  Server server;
  const std::uint16_t port = server.listen({.name = "site",
                                            .host = "127.0.0.1",
                                            .routes = {{Route::Method::get, "/", answer}},
                                            .transfer_timeout = std::chrono::hours(1)});
  server.start();
  const std::array never_read{test::Socket::connect_to(port), test::Socket::connect_to(port)};
  for (const test::Socket& one : never_read) one.send("GET /?much HTTP/1.1\r\n\r\n");

  EXPECT_TRUE(test::eventually([&] {
    EXPECT_EQ(test::http_get("http://" + test::loopback(port)).body, "x\n");
    return server.refusals().at({"site", "connections"}) > 0;
  }));
}

}  // namespace
}  // namespace tidemark::http
