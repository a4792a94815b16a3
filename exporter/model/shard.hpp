// One of several processes that divide a cluster's groups and topics among them, by name.
#pragma once

#include <cstdint>
#include <string_view>

namespace tidemark::model {

struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  [[nodiscard]] bool owns(std::string_view name) const;
  // It has the families that are about the cluster as a whole.
  [[nodiscard]] bool is_first() const { return index == 0; }
};

}  // namespace tidemark::model
