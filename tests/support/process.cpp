#include "support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "support/wait.hpp"

namespace tidemark::test {

Process::Process(const Arguments& command, const std::string& input) {
  const std::string input_path = dir_.write("input", input);
  const std::string log_path = dir_.write("output", "");
  // A shell that starts the tests in the background leaves SIGINT ignored.
  Arguments words = Arguments{"/usr/bin/env", "--default-signal"} + command;
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot fork");
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open(input_path.c_str(), O_RDONLY), STDIN_FILENO);
  dup2(open(log_path.c_str(), O_WRONLY | O_APPEND), STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  execv(argv[0], argv.data());
  _exit(127);
}

Process::~Process() {
  if (!is_running()) return;
  signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::signal(int number) const {
  if (!status_) kill(pid_, number);
}

bool Process::is_running() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

double Process::status(const std::string& field) const {
  const std::string text = read_file("/proc/" + std::to_string(pid_) + "/status");
  const std::size_t line = text.find('\n' + field + ':');
  if (line == std::string::npos) throw std::runtime_error("the process has no " + field);
  return std::stod(text.substr(line + field.size() + 2));
}

int Process::wait() {
  await("a process to end", [&] { return !is_running(); });
  return status_.value_or(-1);
}

Finished run(const Arguments& command, const std::string& input) {
  Process process(command, input);
  const int status = process.wait();
  return {status, process.output()};
}

std::string must_run(const Arguments& command, const std::string& input) {
  Finished finished = run(command, input);
  if (finished.status != 0) {
    throw std::runtime_error(command.front() + " ended with " + std::to_string(finished.status) + ":\n" +
                             finished.output);
  }
  return std::move(finished.output);
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace tidemark::test
