// Reads a file of connection properties, as kcat or Kafka's own tools take it.
#pragma once

#include "config/inputs.hpp"

namespace tidemark::config {

// Gives properties, bootstrap.servers among them, and notices. Throws Error.
Inputs read_properties_file(const std::filesystem::path& path);

}  // namespace tidemark::config
