#include "config/java.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "auth/pem.hpp"

namespace tidemark::config {
namespace {

constexpr std::string_view for_tokens =
    "for OAuth, set sasl.oauthbearer.token.endpoint.url, sasl.oauthbearer.client.id and "
    "sasl.oauthbearer.client.secret; for MSK's IAM, set sasl.mechanism to OAUTHBEARER and set "
    "kafka.aws_region";

std::string_view advice_on_module(std::string_view module) {
  if (module.ends_with("Krb5LoginModule"))
    return "for Kerberos, set sasl.kerberos.principal and sasl.kerberos.keytab";
  if (module.ends_with("OAuthBearerLoginModule") || module.ends_with("IAMLoginModule")) return for_tokens;
  return "set sasl.username and sasl.password";
}

}  // namespace

std::optional<std::string> advice_on_java_property(const std::string& name, const std::string& value) {
  static const std::map<std::string, std::string> equivalents = {
      {"ssl.truststore.certificates", "ssl.ca.pem"},
      {"ssl.keystore.certificate.chain", "ssl.certificate.pem"},
      {"ssl.keystore.key", "ssl.key.pem"},
      {"default.api.timeout.ms", "the setting collect.timeout"},
      {"send.buffer.bytes", "socket.send.buffer.bytes"},
      {"receive.buffer.bytes", "socket.receive.buffer.bytes"},
      {"socket.connection.setup.timeout.max.ms", "the setting collect.timeout"}};
  const std::string lead = "this name is Java's; ";
  if (equivalents.contains(name)) return lead + "here it is " + equivalents.at(name);
  if (name == "ssl.truststore.location") {
    if (value.ends_with(".pem") || value.ends_with(".crt")) return lead + "here it is ssl.ca.location";
    return fmt::format("{}here it is ssl.ca.location, which takes PEM; convert the store with: {}", lead,
                       auth::command_to_export_authorities(value));
  }
  if (RE2::FullMatch(
          name,
          R"(ssl\.(protocol|enabled\.protocols)|ssl\.(provider|\w+manager\.algorithm)|security\.providers)"))
    return lead + "remove it, since TLS here is OpenSSL's, in version 1.2 or 1.3";
  if (RE2::FullMatch(name, R"(sasl\.(login|client)\..*)"))
    return fmt::format("{}remove it; {}", lead, for_tokens);
  if (RE2::FullMatch(name, R"(sasl\.kerberos\.ticket\..*)"))
    return lead + "remove it, since tickets are renewed at half their life";
  if (name.starts_with("config.providers"))
    return lead + "remove it, and give secrets as ${NAME} or ${file:PATH} with -X";
  return std::nullopt;
}

bool is_for_other_clients(const std::string& name) {
  static const RE2 names(
      R"((key|value)\..*|schema\.registry\..*|basic\.auth\..*|bearer\.auth\..*|(auto\.register|use\.latest|specific\.avro)\..*|)"
      R"(group\..*|transaction.*|partition.*|(max\.poll|fetch|auto|metrics?|producer|consumer|admin|topic)\..*|)"
      R"(enable\.(auto\..*|idempotence|metrics\.push)|acks|buffer\.memory|max\.(block\.ms|request\.size)|)"
      R"(interceptor\.classes|exclude\.internal\.topics|application\.id|client\.dns\.lookup|metadata\.(max\.idle\.ms|recovery\..*)|)"
      R"(ssl\.(truststore\.(password|type)|keystore\.type))");
  return RE2::FullMatch(name, names);
}

JaasLogin parse_jaas(const std::string& text) {
  static const RE2 whole(R"((?is)\s*([\w.]+)\s+(?:required|requisite|sufficient|optional)\b(.*?);?\s*)",
                         RE2::Latin1);
  static const RE2 option(R"re(\s*(\w+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^\s;"']+)))re",
                          RE2::Latin1);
  constexpr const char* shape = R"(write it as MODULE required username="..." password="...";)";
  std::string module;
  std::string options;
  if (!RE2::FullMatch(text, whole, &module, &options)) throw std::invalid_argument(shape);
  if (!module.ends_with("PlainLoginModule") && !module.ends_with("ScramLoginModule"))
    throw std::invalid_argument(
        fmt::format("it is read only for PLAIN and SCRAM; {}", advice_on_module(module)));

  JaasLogin login;
  re2::StringPiece rest(options);
  for (std::string name, quoted, single_quoted, bare;
       RE2::Consume(&rest, option, &name, &quoted, &single_quoted, &bare);) {
    if (name == "tokenauth")
      throw std::invalid_argument("delegation tokens are not supported; log in as a user");
    const std::string value = unescape(quoted + single_quoted).append(bare);
    if (name == "username") login.username = value;
    if (name == "password") login.password = value;
  }
  if (!RE2::FullMatch(rest, R"(\s*)") || login.username.empty() || login.password.empty())
    throw std::invalid_argument(shape);
  return login;
}

std::string unescape(std::string_view text) {
  static const RE2 piece(R"((?s)((?:\\u[[:xdigit:]]{4})+)|\\(.)|([^\\]+))", RE2::Latin1);
  std::string plain;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string units, escaped, literal; RE2::Consume(&rest, piece, &units, &escaped, &literal);) {
    // JSON writes these as Java does.
    if (RE2::FullMatch(escaped, "[tnrf]")) units = '\\' + std::exchange(escaped, "");
    const auto decoded = nlohmann::json::parse('"' + units + '"', nullptr, false);
    if (!decoded.is_string()) throw std::invalid_argument(R"(a \u escape is half of a character)");
    plain.append(decoded.get<std::string>()).append(escaped).append(literal);
  }
  return plain;
}

}  // namespace tidemark::config
