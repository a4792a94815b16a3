// Child processes, which never outlive the tests.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace tidemark::test {

using Arguments = std::vector<std::string>;

inline Arguments operator+(Arguments first, const Arguments& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

class Process {
 public:
  // Leading NAME=VALUE arguments set its environment.
  explicit Process(const Arguments& command, const std::string& input = "");
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void signal(int number) const;
  bool is_running();
  // A number of /proc/PID/status, such as Threads, or VmHWM in kB.
  [[nodiscard]] double status(const std::string& field) const;
  // The exit status, or 128 plus the signal that ended it. Throws if it does not end.
  int wait();
  // Standard output and error, so far.
  [[nodiscard]] std::string output() const { return read_file(output_path()); }
  [[nodiscard]] std::string output_path() const { return dir_.path("output"); }

 private:
  TempDir dir_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

struct Finished {
  int status = 0;
  std::string output;
};

Finished run(const Arguments& command, const std::string& input = "");
// Returns the output, and throws it unless the status is 0.
std::string must_run(const Arguments& command, const std::string& input = "");

std::size_t occurrences(const std::string& text, const std::string& part);

}  // namespace tidemark::test
