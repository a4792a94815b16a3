// Sends the log to standard error, a line for each message whatever the message holds.
#pragma once

#include "config/config.hpp"

namespace tidemark::app {

// A later call changes the options, and is thread-safe.
void start_logging(const config::LogOptions& options);

}  // namespace tidemark::app
