// DescribeAcls, for its error code alone. librdkafka drops that, and gives an empty list for any refusal.
#pragma once

#include "wire/message.hpp"

namespace tidemark::wire {

// Its filter matches next to nothing.
Request describe_acls_request();
model::ErrorCode read_describe_acls_error(const Reply& reply);

}  // namespace tidemark::wire
