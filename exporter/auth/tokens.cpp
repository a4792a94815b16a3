#include "auth/tokens.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "auth/command.hpp"
#include "auth/encoding.hpp"
#include "auth/secrets.hpp"
#include "auth/web_call.hpp"

namespace tidemark::auth {
namespace {

using nlohmann::json;

// For a token that does not say.
constexpr auto assumed_lifetime = std::chrono::minutes(5);
constexpr std::chrono::seconds longest_lifetime = std::chrono::days(1);

// Some servers write a number as a string.
std::optional<double> number_in(const json& object, const char* key) {
  if (!object.contains(key)) return std::nullopt;
  const json& value = object.at(key);
  if (value.is_number()) return value.get<double>();
  double number = 0;
  const bool is_numeral = value.is_string() && RE2::FullMatch(value.get<std::string>(), R"((\d+))", &number);
  return is_numeral ? std::optional(number) : std::nullopt;
}

WallClock::time_point in_seconds(double seconds) {
  const std::chrono::duration<double> lifetime(std::clamp<double>(seconds, 0, longest_lifetime.count()));
  return WallClock::now() + std::chrono::round<WallClock::duration>(lifetime);
}

// The signature is the broker's to check.
std::optional<WallClock::time_point> expiry_of_jwt(const std::string& token) {
  std::string claims;
  if (!RE2::FullMatch(token, R"([\w-]+\.([\w-]+)\.[\w-]*)", &claims)) return std::nullopt;
  const auto expiry = number_in(json::parse(from_base64(claims).value_or(""), nullptr, false), "exp");
  if (!expiry) return std::nullopt;
  return in_seconds(*expiry - std::chrono::duration<double>(WallClock::now().time_since_epoch()).count());
}

Credential credential_from(const std::string& text, std::string_view source,
                           WallClock::time_point otherwise_until = WallClock::now() + assumed_lifetime) {
  std::string token;
  if (!RE2::FullMatch(text, R"(\s*([\w.~+/-]+=*)\s*)", &token))
    throw std::runtime_error(
        fmt::format("{} gives no bearer token; it must give the token and nothing else", source));
  return {token, expiry_of_jwt(token).value_or(otherwise_until)};
}

// Servers differ in where they take the client's secret. RFC 6749 has all of them take it in the header.
WebReply ask_for_token(const OAuthClient& client) {
  WebCall request{.url = client.url,
                  .form = "grant_type=client_credentials" +
                          (client.scopes.empty() ? "" : "&scope=" + percent_encoded(client.scopes)),
                  .headers = {"Accept: application/json"},
                  .user = percent_encoded(client.id),
                  .password = percent_encoded(client.secret),
                  .ca_location = client.ca_location};
  WebReply reply = call(request);
  if (reply.status != 400 && reply.status != 401) return reply;
  request.form = fmt::format("{}&client_id={}&client_secret={}", request.form.value_or(""), request.user,
                             request.password);
  request.user.clear();
  WebReply second = call(request);
  return second.status == 200 ? second : reply;
}

}  // namespace

Credential token_from_server(const OAuthClient& client) {
  const std::string server = "the token server " + origin_of(client.url).value_or(Origin{}).host;
  WebReply reply;
  try {
    reply = ask_for_token(client);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("no answer from {} ({}); check sasl.oauthbearer.token.endpoint.url, and "
                    "https.ca.location for a private CA",
                    server, error.what()));
  }
  const json body = json::parse(reply.body, nullptr, false);
  if (reply.status != 200) {
    // Anything but a code of the standard's could repeat the request.
    std::string code;
    RE2::PartialMatch(reply.body,
                      R"re("error"\s*:\s*"((?:invalid|unauthorized|unsupported|access)_[a-z_]{1,20})")re",
                      &code);
    throw std::runtime_error(
        fmt::format("{} answered {}{}; check sasl.oauthbearer.client.id, its secret and its scope", server,
                    reply.status, code.empty() ? "" : " " + code));
  }
  if (!body.contains("access_token") || !body.at("access_token").is_string())
    throw std::runtime_error(server + " gave no access_token; check sasl.oauthbearer.token.endpoint.url");
  const auto lifetime = number_in(body, "expires_in");
  return credential_from(body.at("access_token"), server,
                         lifetime ? in_seconds(*lifetime) : WallClock::now() + assumed_lifetime);
}

Credential token_from_file(const std::filesystem::path& path) {
  return credential_from(read_secret_file(path), "kafka.token_file " + path.string());
}

Credential token_from_command(const std::string& command) {
  std::string output;
  try {
    output = output_of(command);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("kafka.token_command {}; run it by hand to see why", error.what()));
  }
  return credential_from(output, "kafka.token_command");
}

}  // namespace tidemark::auth
