// A blocking name look-up. Asio's resolver has one thread for all names and cannot be cancelled.
#pragma once

#include <string>
#include <vector>

namespace tidemark::broker {

struct Lookup {
  // Numeric addresses, in the system's order of preference.
  std::vector<std::string> addresses;
  std::string error;
};

Lookup look_up(const std::string& host);

}  // namespace tidemark::broker
