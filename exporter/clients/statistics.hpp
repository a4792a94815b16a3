// Reads the JSON that librdkafka gives to `stats_cb`.
#pragma once

#include "clients/report.hpp"

namespace tidemark::clients {

// What the document does not hold, and its sender has to say.
struct Sender {
  std::string application;
  std::string group;
  std::string instance;
  std::string cluster_id;
};

// Both throw Malformed.
Sender parse_sender(std::string_view query);
Report parse_statistics(std::string_view document, const Sender& sender);

}  // namespace tidemark::clients
