#include "auth/web_call.hpp"

#include <curl/curl.h>

#include <filesystem>
#include <memory>
#include <stdexcept>

namespace tidemark::auth {
namespace {

constexpr std::size_t max_reply_bytes = std::size_t{1} << 20U;
// Within the default collect.timeout, so that the log names this step.
constexpr long timeout_ms = 8000;

std::size_t append(const char* bytes, std::size_t /*one*/, std::size_t count, void* body) {
  auto& text = *static_cast<std::string*>(body);
  return text.append(bytes, count).size() > max_reply_bytes ? 0 : count;
}

}  // namespace

WebReply call(const WebCall& request) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(), curl_easy_cleanup);
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(nullptr, curl_slist_free_all);
  for (const std::string& header : request.headers)
    headers.reset(curl_slist_append(headers.release(), header.c_str()));
  const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(handle.get(), option, value); };
  WebReply reply;
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT_MS, timeout_ms);
  set(CURLOPT_USERAGENT, "tidemark/" TIDEMARK_VERSION);
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_WRITEFUNCTION, append);
  set(CURLOPT_WRITEDATA, &reply.body);
  if (request.form) set(CURLOPT_POSTFIELDS, request.form->c_str());
  if (!request.may_use_proxy) set(CURLOPT_PROXY, "");
  if (!request.user.empty()) {
    set(CURLOPT_USERNAME, request.user.c_str());
    set(CURLOPT_PASSWORD, request.password.c_str());
  }
  if (!request.ca_location.empty()) {
    const bool is_directory = std::filesystem::is_directory(request.ca_location);
    set(CURLOPT_CAPATH, is_directory ? request.ca_location.c_str() : nullptr);
    set(CURLOPT_CAINFO, is_directory ? nullptr : request.ca_location.c_str());
  }
  const CURLcode outcome = curl_easy_perform(handle.get());
  if (outcome == CURLE_WRITE_ERROR) throw std::runtime_error("its reply is larger than 1 MB");
  if (outcome != CURLE_OK) throw std::runtime_error(curl_easy_strerror(outcome));
  curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &reply.status);
  return reply;
}

std::optional<Origin> origin_of(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) return std::nullopt;
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(parsed.get(), which, &text, 0);
    const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
    return std::string(owned ? text : "");
  };
  Origin origin{part(CURLUPART_SCHEME), part(CURLUPART_HOST)};
  return origin.scheme == "http" || origin.scheme == "https" ? std::optional(origin) : std::nullopt;
}

}  // namespace tidemark::auth
