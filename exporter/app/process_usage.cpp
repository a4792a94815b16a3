#include "app/process_usage.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>

namespace tidemark::app {

metrics::ProcessUsage process_usage(std::chrono::system_clock::time_point started_at) {
  metrics::ProcessUsage usage{.cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
                              .start_time_seconds = model::in_seconds(started_at.time_since_epoch())};
  double virtual_pages = 0;
  double resident_pages = 0;
  if (std::ifstream("/proc/self/statm") >> virtual_pages >> resident_pages) {
    const auto page_bytes = static_cast<double>(sysconf(_SC_PAGESIZE));
    usage.virtual_bytes = virtual_pages * page_bytes;
    usage.resident_bytes = resident_pages * page_bytes;
  }
  std::error_code error;
  const std::filesystem::directory_iterator descriptors("/proc/self/fd", error);
  // The listing has one of its own.
  if (!error) usage.open_fds = static_cast<double>(std::distance(descriptors, {}) - 1);
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0)
    usage.max_fds = static_cast<double>(limit.rlim_cur);
  return usage;
}

}  // namespace tidemark::app
