// Prints the notifications that Alertmanager posts to /alerts on loopback. Usage: PORT
#include <fmt/core.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "http/server.hpp"

namespace {

using namespace tidemark::http;

void print_alerts(const Request& request, const Respond& respond) {
  const auto notification = nlohmann::json::parse(request.body);
  for (const auto& alert : notification.at("alerts")) {
    auto labels = alert.at("labels").get<std::map<std::string, std::string>>();
    const bool is_firing = alert.at("status") == "firing";
    std::string text =
        fmt::format("{} {}", is_firing ? "FIRING" : "RESOLVED", labels.extract("alertname").mapped());
    for (const auto& [name, value] : labels) text += fmt::format(" {}={}", name, value);
    if (is_firing) {
      for (const char* name : {"description", "runbook_url"})
        text += "\n  " + alert.at("annotations").value(name, "");
    }
    fmt::print("{}\n", text);
  }
  std::ignore = std::fflush(stdout);
  respond(text_response(200, "ok"));
}

}  // namespace

int main(int argc, char** argv) try {
  Server server;
  server.listen(
      {.host = "127.0.0.1",
       .port = static_cast<std::uint16_t>(std::stoi(std::vector<std::string>(argv, argv + argc).at(1))),
       .routes = {{Route::Method::post, "/alerts", print_alerts}},
       .max_body_bytes = std::size_t{1} << 20U});
  server.start();
  pause();
  return 0;
} catch (const std::exception& error) {
  std::ignore = std::fputs(error.what(), stderr);
  return 1;
}
