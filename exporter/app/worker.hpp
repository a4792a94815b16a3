// A thread behind a bounded queue.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace tidemark::app {

class Worker {
 public:
  // The tasks that wait or run may cost `capacity` together.
  explicit Worker(std::size_t capacity);

  // False, and the task is dropped, if there is no room for it.
  bool try_post(std::size_t cost, std::function<void()> task);

 private:
  void run(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::pair<std::size_t, std::function<void()>>> tasks_;
  std::size_t room_;
  std::jthread thread_;
};

}  // namespace tidemark::app
