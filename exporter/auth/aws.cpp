#include "auth/aws.hpp"

#include <fmt/chrono.h>
#include <re2/re2.h>

#include <iomanip>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "auth/encoding.hpp"
#include "auth/secrets.hpp"
#include "auth/web_call.hpp"

namespace tidemark::auth {
namespace {

constexpr std::chrono::seconds token_lifetime = std::chrono::minutes(15);

struct Keys {
  std::string id;
  std::string secret;
  std::string session_token;
  WallClock::time_point expires_at = WallClock::time_point::max();
};

using FetchKeys = std::function<Keys()>;

std::string query_of(const std::map<std::string, std::string>& parameters) {
  std::string query;
  for (const auto& [name, value] : parameters)
    query += (query.empty() ? "" : "&") + name + "=" + percent_encoded(value);
  return query;
}

// Signature Version 4, in the query.
Credential presign(const Keys& keys, const std::string& region) {
  const auto now = std::chrono::floor<std::chrono::seconds>(WallClock::now());
  const std::string time = fmt::format("{:%Y%m%dT%H%M%SZ}", fmt::gmtime(WallClock::to_time_t(now)));
  const std::string date = time.substr(0, time.find('T'));
  const std::string host = fmt::format("kafka.{}.amazonaws.com", region);
  const std::string scope = fmt::format("{}/{}/kafka-cluster/aws4_request", date, region);
  std::map<std::string, std::string> parameters{{"Action", "kafka-cluster:Connect"},
                                                {"X-Amz-Algorithm", "AWS4-HMAC-SHA256"},
                                                {"X-Amz-Credential", keys.id + "/" + scope},
                                                {"X-Amz-Date", time},
                                                {"X-Amz-Expires", std::to_string(token_lifetime.count())},
                                                {"X-Amz-SignedHeaders", "host"}};
  if (!keys.session_token.empty()) parameters["X-Amz-Security-Token"] = keys.session_token;
  const std::string query = query_of(parameters);
  const std::string request = fmt::format("GET\n/\n{}\nhost:{}\n\nhost\n{}", query, host, to_hex(sha256("")));

  std::string key = "AWS4" + keys.secret;
  for (const std::string_view part :
       std::initializer_list<std::string_view>{date, region, "kafka-cluster", "aws4_request"})
    key = hmac_sha256(key, part);
  const std::string signature = to_hex(
      hmac_sha256(key, fmt::format("AWS4-HMAC-SHA256\n{}\n{}\n{}", time, scope, to_hex(sha256(request)))));
  return {to_base64url(fmt::format("https://{}/?{}&X-Amz-Signature={}&User-Agent=tidemark%2F{}", host, query,
                                   signature, TIDEMARK_VERSION)),
          std::min<WallClock::time_point>(now + token_lifetime, keys.expires_at)};
}

Keys temporary_keys(Keys keys, const std::string& expiry, std::string_view source) {
  std::tm utc{};
  std::istringstream text(expiry);
  if (!(text >> std::get_time(&utc, "%Y-%m-%dT%H:%M:%S")) || expiry.empty() || keys.id.empty() ||
      keys.secret.empty())
    throw std::runtime_error(fmt::format("{} gave no AWS keys; check its address", source));
  keys.expires_at = WallClock::from_time_t(timegm(&utc));
  return keys;
}

WebReply ask(std::string_view whom, const WebCall& request) try {
  return call(request);
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("no answer from {} ({}); check the network", whom, error.what()));
}

Keys assume_role(const std::string& url, const std::string& role, const std::string& token_file) {
  const std::string session = environment("AWS_ROLE_SESSION_NAME");
  const WebReply reply =
      ask("AWS STS", {.url = url,
                      .form = query_of({{"Action", "AssumeRoleWithWebIdentity"},
                                        {"Version", "2011-06-15"},
                                        {"RoleArn", role},
                                        {"RoleSessionName", session.empty() ? "tidemark" : session},
                                        {"WebIdentityToken", read_secret_file(token_file)}})});
  // None of these values has a character that XML escapes.
  const auto element = [&](std::string_view name) {
    std::string value;
    RE2::PartialMatch(reply.body, fmt::format(R"(<{0}>\s*([\w+/=:.-]+)\s*</{0}>)", name), &value);
    return value;
  };
  if (reply.status != 200) {
    throw std::runtime_error(
        fmt::format("AWS STS answered {} {:.60}; check AWS_ROLE_ARN and the role's trust policy",
                    reply.status, element("Code")));
  }
  return temporary_keys({element("AccessKeyId"), element("SecretAccessKey"), element("SessionToken")},
                        element("Expiration"), "AWS STS");
}

Keys ask_container_agent(const std::string& url) {
  constexpr std::string_view agent = "the container's AWS endpoint";
  const std::string token_file = environment("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
  const std::string token =
      token_file.empty() ? environment("AWS_CONTAINER_AUTHORIZATION_TOKEN") : read_secret_file(token_file);
  if (token.find_first_of("\r\n") != std::string::npos)
    throw std::runtime_error("AWS_CONTAINER_AUTHORIZATION_TOKEN has a line break; make it one line");
  WebCall request{.url = url, .may_use_proxy = false};
  if (!token.empty()) request.headers = {"Authorization: " + token};
  const WebReply reply = ask(agent, request);
  if (reply.status != 200)
    throw std::runtime_error(
        fmt::format("{} answered {}; check that the task or pod has a role", agent, reply.status));
  const auto body = nlohmann::json::parse(reply.body, nullptr, false);
  const auto field = [&](const char* name) {
    return body.contains(name) && body.at(name).is_string() ? body.at(name).get<std::string>() : "";
  };
  return temporary_keys({field("AccessKeyId"), field("SecretAccessKey"), field("Token")}, field("Expiration"),
                        agent);
}

// Empty if there is none. As in AWS's SDKs, keys travel in plain text only from this host, ECS's agent or
// EKS's.
std::string container_url() {
  const std::string path = environment("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
  std::string url =
      path.empty() ? environment("AWS_CONTAINER_CREDENTIALS_FULL_URI") : "http://169.254.170.2" + path;
  const Origin origin = origin_of(url).value_or(Origin{});
  static const RE2 local(R"(localhost|127(\.\d+){3}|\[::1\]|169\.254\.170\.23?|\[fd00:ec2::23\])");
  if (url.empty() || origin.scheme == "https" || RE2::FullMatch(origin.host, local)) return url;
  throw std::invalid_argument(
      "AWS_CONTAINER_CREDENTIALS_FULL_URI must be https, or on loopback, or the agent's address");
}

FetchKeys source_of_keys(const std::string& region) {
  const Keys fixed{environment("AWS_ACCESS_KEY_ID"), environment("AWS_SECRET_ACCESS_KEY"),
                   environment("AWS_SESSION_TOKEN")};
  if (fixed.id.empty() != fixed.secret.empty())
    throw std::invalid_argument("set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither");
  if (!fixed.id.empty()) return [fixed] { return Keys(fixed); };

  if (const std::string token_file = environment("AWS_WEB_IDENTITY_TOKEN_FILE"); !token_file.empty()) {
    const std::string role = environment("AWS_ROLE_ARN");
    if (role.empty()) throw std::invalid_argument("AWS_WEB_IDENTITY_TOKEN_FILE needs AWS_ROLE_ARN");
    std::string url = environment("AWS_ENDPOINT_URL_STS");
    if (url.empty())
      url = fmt::format("https://sts.{}.amazonaws.com{}/", region, region.starts_with("cn-") ? ".cn" : "");
    return [=] { return assume_role(url, role, token_file); };
  }
  if (const std::string url = container_url(); !url.empty())
    return [url] { return ask_container_agent(url); };
  throw std::invalid_argument(
      "there are no AWS credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or give the pod or "
      "task a "
      "role. Profiles and an EC2 instance's role are not read");
}

}  // namespace

FetchCredential msk_tokens(const std::string& region) {
  if (!RE2::FullMatch(region, R"([a-z]+(-[a-z]+)+-\d+)"))
    throw std::invalid_argument(fmt::format("{:?} is not an AWS region, such as eu-west-1", region));
  return [region, fetch_keys = source_of_keys(region)] { return presign(fetch_keys(), region); };
}

}  // namespace tidemark::auth
