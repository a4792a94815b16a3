// How series are written, beyond which families there are.
#pragma once

#include <map>
#include <string>

namespace tidemark::metrics {

using ConstantLabels = std::map<std::string, std::string>;

struct Style {
  // For all but the process's own families. A family's own label of the same name wins.
  ConstantLabels labels;
  // kafka_exporter's four families of offsets and lag leave out what a group's members do not own.
  bool owned_partitions_only = false;
};

}  // namespace tidemark::metrics
