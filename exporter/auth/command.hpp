// Runs a command that prints a secret.
#pragma once

#include <chrono>
#include <string>

namespace tidemark::auth {

// Through /bin/sh, without input. Its standard error is dropped, since that may hold the secret too. Throws
// std::runtime_error, whose message goes on from the command's name: "ended with status 1".
std::string output_of(const std::string& command, std::chrono::milliseconds limit = std::chrono::seconds(8));

}  // namespace tidemark::auth
