#include "app/worker.hpp"

namespace tidemark::app {

Worker::Worker(std::size_t capacity)
    : room_(capacity), thread_([this](const std::stop_token& stop) { run(stop); }) {}

bool Worker::try_post(std::size_t cost, std::function<void()> task) {
  const std::scoped_lock lock(mutex_);
  if (cost > room_) return false;
  room_ -= cost;
  tasks_.emplace_back(cost, std::move(task));
  posted_.notify_one();
  return true;
}

void Worker::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop, [&] { return !tasks_.empty(); }) && !stop.stop_requested()) {
    auto [cost, task] = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
    task = nullptr;
    lock.lock();
    room_ += cost;
  }
}

}  // namespace tidemark::app
