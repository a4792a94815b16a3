// Feeds the intake from the clients' listener and from statistics files.
#pragma once

#include "app/worker.hpp"
#include "config/config.hpp"
#include "http/server.hpp"

namespace tidemark::app {

class ClientSide {
 public:
  explicit ClientSide(const config::Config& config);

  // The counters carry on.
  void reconfigure(const config::Config& config);

  // Its routes refer to this object.
  http::Site site(const model::Address& address);
  model::Totals totals() { return intake_.totals(); }

 private:
  http::Route route(std::string path, std::function<clients::Receipt(const http::Request&)> take);
  http::Response answer(const clients::Receipt& receipt);
  void log_refusal(const clients::Receipt& receipt);

  clients::Intake intake_;
  std::mutex log_mutex_;
  std::map<clients::Verdict, model::Instant> last_refusal_;
  Worker parser_;
  std::jthread file_poller_;
};

}  // namespace tidemark::app
