// DescribeShareGroupOffsets: share groups' lag, which the brokers work out themselves.
#pragma once

#include "model/observation.hpp"
#include "wire/message.hpp"

namespace tidemark::wire {

struct ShareGroupLags {
  std::string_view name;
  // The group's error, or else a partition's.
  model::ErrorCode error{};
  // The known ones, on the layout's topics only.
  std::vector<model::ShareLag> lags;
};

Request share_group_offsets_request(const std::vector<std::string>& groups);
std::vector<ShareGroupLags> read_share_group_offsets(const Reply& reply, const model::Layout& layout);

}  // namespace tidemark::wire
