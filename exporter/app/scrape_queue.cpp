#include "app/scrape_queue.hpp"

#include <utility>

namespace tidemark::app {
namespace {

constexpr std::size_t max_waiting_scrapes = 1024;

}  // namespace

void ScrapeQueue::add(bool gzip, const http::Respond& respond) {
  const std::scoped_lock lock(mutex_);
  std::vector<http::Respond>& waiting = waiting_[gzip];
  if (waiting.size() == max_waiting_scrapes)
    return respond(http::text_response(503, "too many scrapes at once"));
  waiting.push_back(respond);
  if (waiting.size() == 1) renderer_.try_post(0, [this, gzip] { answer_all(gzip); });
}

void ScrapeQueue::answer_all(bool gzip) {
  std::unique_lock lock(mutex_);
  const std::vector<http::Respond> waiting = std::exchange(waiting_[gzip], {});
  lock.unlock();
  const http::Response response = render_(gzip);
  for (const http::Respond& respond : waiting) respond(response);
}

}  // namespace tidemark::app
