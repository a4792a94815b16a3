// What this process uses, for the process_* families.
#pragma once

#include "metrics/live_part.hpp"

namespace tidemark::app {

metrics::ProcessUsage process_usage(std::chrono::system_clock::time_point started_at);

}  // namespace tidemark::app
