// Amazon MSK's IAM login, whose OAUTHBEARER token is a presigned URL.
#pragma once

#include "auth/provider.hpp"

namespace tidemark::auth {

// From the first of these that the environment has: keys, a web-identity file, a container's endpoint. Throws
// std::invalid_argument if it has none, or an unusable one. Nothing is contacted until the result is called.
FetchCredential msk_tokens(const std::string& region);

}  // namespace tidemark::auth
