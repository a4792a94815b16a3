// Renders scrapes on a thread of its own. Those that wait together share one rendering.
#pragma once

#include "app/worker.hpp"
#include "http/server.hpp"

namespace tidemark::app {

class ScrapeQueue {
 public:
  using Render = std::function<http::Response(bool gzip)>;

  explicit ScrapeQueue(Render render) : render_(std::move(render)) {}

  void add(bool gzip, const http::Respond& respond);

 private:
  void answer_all(bool gzip);

  Render render_;
  std::mutex mutex_;
  // By whether they take gzip.
  std::map<bool, std::vector<http::Respond>> waiting_;
  Worker renderer_{0};
};

}  // namespace tidemark::app
