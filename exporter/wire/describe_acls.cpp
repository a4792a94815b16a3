#include "wire/describe_acls.hpp"

#include "model/acl.hpp"

namespace tidemark::wire {

Request describe_acls_request() {
  constexpr std::int8_t any = 1;
  Writer out;
  out.int8(static_cast<std::int8_t>(model::ResourceType::cluster)).null().int8(any);  // name, pattern type
  out.string("User:tidemark").null().int8(any).int8(any);  // host, operation, permission
  return fixed_request(model::ApiKey::describe_acls, {2, 2}, out.end());
}

model::ErrorCode read_describe_acls_error(const Reply& reply) {
  Reader in = reply.body();
  in.int32();  // throttle time
  return in.error();
}

}  // namespace tidemark::wire
