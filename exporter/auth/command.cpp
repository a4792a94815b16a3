#include "auth/command.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <system_error>
#include <thread>

namespace tidemark::auth {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t max_output_bytes = std::size_t{1} << 20U;

// In a process group of its own, and without the exporter's descriptors and blocked signals. Returns errno.
int spawn(pid_t& child, std::string command, int output) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
  std::string shell = "/bin/sh";
  std::string flag = "-c";
  const std::array<char*, 4> arguments{shell.data(), flag.data(), command.data(), nullptr};
  const int error = posix_spawn(&child, shell.c_str(), &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

std::string read_until(int descriptor, Clock::time_point deadline) {
  std::string text;
  std::array<char, 4096> chunk{};
  while (text.size() <= max_output_bytes) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    pollfd waiting{.fd = descriptor, .events = POLLIN};
    if (left <= 0 || poll(&waiting, 1, static_cast<int>(left)) <= 0) break;
    const ssize_t count = read(descriptor, chunk.data(), chunk.size());
    if (count <= 0) break;
    text.append(chunk.data(), static_cast<std::size_t>(count));
  }
  return text;
}

[[noreturn]] void refuse_to_start(int error) {
  throw std::runtime_error(fmt::format("cannot be started ({})", std::generic_category().message(error)));
}

}  // namespace

std::string output_of(const std::string& command, std::chrono::milliseconds limit) {
  const Clock::time_point deadline = Clock::now() + limit;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) refuse_to_start(errno);
  pid_t child = 0;
  const int error = spawn(child, command, ends[1]);
  close(ends[1]);
  std::string output = read_until(ends[0], deadline);
  close(ends[0]);
  if (error != 0) refuse_to_start(error);

  const bool is_too_long = output.size() > max_output_bytes;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (is_too_long || Clock::now() >= deadline) {
      kill(-child, SIGKILL);
      waitpid(child, &status, 0);
      if (!is_too_long) throw std::runtime_error("did not end in time");
      break;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  if (is_too_long) throw std::runtime_error("printed more than 1 MB");
  if (status == 0) return output;
  throw std::runtime_error(WIFEXITED(status) ? fmt::format("ended with status {}", WEXITSTATUS(status))
                                             : fmt::format("ended with signal {}", WTERMSIG(status)));
}

}  // namespace tidemark::auth
