// One HTTP request for a credential, through libcurl.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tidemark::auth {

struct WebCall {
  std::string url;
  // Makes it a POST.
  std::optional<std::string> form;
  std::vector<std::string> headers;
  // For basic authentication.
  std::string user;
  std::string password;
  // A file or a directory. Empty for the system's CAs.
  std::string ca_location;
  bool may_use_proxy = true;
};

struct WebReply {
  long status = 0;
  std::string body;
};

// Follows no redirect. Without a reply it throws std::runtime_error, with libcurl's words for the cause.
WebReply call(const WebCall& request);

struct Origin {
  std::string scheme;
  std::string host;
};

// None unless it is an http or https URL. The rest of a URL may hold a secret.
std::optional<Origin> origin_of(const std::string& url);

}  // namespace tidemark::auth
