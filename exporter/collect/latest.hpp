// Hands the newest immutable value from one thread to others.
#pragma once

#include <memory>
#include <mutex>

namespace tidemark::collect {

template <class Value>
class Latest {
 public:
  void set(std::shared_ptr<const Value> value) {
    const std::scoped_lock lock(mutex_);
    value_.swap(value);
  }

  [[nodiscard]] std::shared_ptr<const Value> get() const {
    const std::scoped_lock lock(mutex_);
    return value_;
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Value> value_;
};

}  // namespace tidemark::collect
