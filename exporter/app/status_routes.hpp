// The status page and its JSON. They are made on a thread of their own, so that they delay no scrape.
#pragma once

#include "app/worker.hpp"
#include "http/server.hpp"
#include "views/status.hpp"

namespace tidemark::app {

class StatusRoutes {
 public:
  explicit StatusRoutes(std::function<views::Status()> read) : read_(std::move(read)) {}

  // They refer to this object.
  std::vector<http::Route> routes();

 private:
  using Parameters = std::map<std::string, std::string>;
  static constexpr std::size_t max_waiting = 16;

  http::Route route(std::string_view path, http::Response (*make)(const views::Status&, const Parameters&));

  std::function<views::Status()> read_;
  Worker worker_{max_waiting};
};

}  // namespace tidemark::app
