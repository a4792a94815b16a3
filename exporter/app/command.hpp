// What the commands have in common.
#pragma once

#include "config/config.hpp"

namespace tidemark::app {

inline constexpr int exit_bad_configuration = 2;
inline constexpr int exit_past_tolerance = 3;

// Prepares the process for talking to Kafka. Throws config::Error if there is no cluster to talk to.
void begin_command(std::string_view command, const config::Config& config);

// To standard error, after what has been printed so far.
void complain(std::string_view message);

}  // namespace tidemark::app
