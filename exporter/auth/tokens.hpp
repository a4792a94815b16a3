// Where OAUTHBEARER's tokens come from. Each function is a FetchCredential.
#pragma once

#include <filesystem>

#include "auth/provider.hpp"

namespace tidemark::auth {

struct OAuthClient {
  std::string url;
  std::string id;
  std::string secret;
  // With spaces between them.
  std::string scopes;
  std::string ca_location;
};

// By the client credentials grant.
Credential token_from_server(const OAuthClient& client);
Credential token_from_file(const std::filesystem::path& path);
// The command is for /bin/sh, and prints the token.
Credential token_from_command(const std::string& command);

}  // namespace tidemark::auth
