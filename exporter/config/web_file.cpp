#include "config/web_file.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include <set>

#include "auth/passwords.hpp"
#include "config/text_file.hpp"
#include "config/values.hpp"
#include "model/text.hpp"

namespace tidemark::config {
namespace {

using Read = std::function<void(const YAML::Node&)>;
using Readers = std::map<std::string, Read>;

std::string text_of(const YAML::Node& node) {
  if (!node.IsScalar()) throw std::invalid_argument("it takes one value");
  return node.Scalar();
}

std::vector<std::string> list_of(const YAML::Node& node) {
  if (!node.IsSequence()) throw std::invalid_argument("it takes a list");
  std::vector<std::string> items;
  for (const YAML::Node& item : node) items.push_back(text_of(item));
  return items;
}

bool switch_of(const YAML::Node& node) {
  bool value = false;
  if (!YAML::convert<bool>::decode(node, value)) throw std::invalid_argument("it takes true or false");
  return value;
}

template <class Value>
Value choose(const std::string& text, std::initializer_list<std::pair<std::string_view, Value>> choices) {
  std::vector<std::string_view> names;
  for (const auto& [name, value] : choices) {
    if (model::lower_case(name) == model::lower_case(text)) return value;
    names.push_back(name);
  }
  throw std::invalid_argument(fmt::format("{:?} is not one of {}", text, fmt::join(names, ", ")));
}

int version_of(const YAML::Node& node) {
  return choose<int>(text_of(node),
                     {{"TLS10", 0x0301}, {"TLS11", 0x0302}, {"TLS12", 0x0303}, {"TLS13", 0x0304}});
}

void set_client_policy(auth::TlsServerOptions& tls, const std::string& name) {
  std::tie(tls.asks_for_certificate, tls.requires_certificate, tls.verifies_certificate) =
      choose<std::tuple<bool, bool, bool>>(name, {{"NoClientCert", {false, false, false}},
                                                  {"RequestClientCert", {true, false, false}},
                                                  {"RequireAnyClientCert", {true, true, false}},
                                                  {"RequireClientCert", {true, true, false}},
                                                  {"VerifyClientCertIfGiven", {true, false, true}},
                                                  {"RequireAndVerifyClientCert", {true, true, true}}});
}

// Empty if nothing is.
std::string_view wrong_with(const auth::TlsServerOptions& tls) {
  if (!tls.certificate.is_set() || !tls.key.is_set())
    return "it needs both cert_file and key_file, or cert and key";
  if (tls.client_authorities.is_set() && !tls.asks_for_certificate)
    return "a client CA has no effect without client_auth_type; set that to RequireAndVerifyClientCert";
  if (tls.verifies_certificate && !tls.client_authorities.is_set())
    return "this client_auth_type needs client_ca_file";
  if (!tls.allowed_names.empty() && !tls.verifies_certificate)
    return "client_allowed_sans needs the client_auth_type RequireAndVerifyClientCert, or anyone could claim "
           "a name";
  return tls.oldest_version > tls.newest_version ? "min_version is above max_version" : "";
}

class WebFile {
 public:
  explicit WebFile(WebOptions& web) : web_(web) {}

  std::optional<auth::TlsServerOptions> read(const YAML::Node& root) {
    read_keys(root, {{"tls_server_config", [&](const YAML::Node& node) { read_tls(node); }},
                     {"http_server_config", [&](const YAML::Node& node) { read_http(node); }},
                     {"basic_auth_users", [&](const YAML::Node& node) { read_users(node); }},
                     {"rate_limit", [&](const YAML::Node& node) { read_rate_limit(node); }}});
    return tls_;
  }

 private:
  void for_each_entry(const YAML::Node& map,
                      const std::function<void(const std::string&, const YAML::Node&)>& read) const {
    if (!map.IsMap())
      throw std::invalid_argument("it takes lines of key: value, with a space after the colon");
    std::set<std::string> seen;
    for (const auto& entry : map) {
      // A mistyped line can put a secret into its key.
      const std::string key = entry.first.IsScalar() ? entry.first.Scalar() : "";
      const std::string shown = RE2::FullMatch(key, R"([\w.@-]{1,40})") ? key + ": " : "";
      try {
        if (!seen.insert(key).second) throw std::invalid_argument("it is set twice");
        read(key, entry.second);
      } catch (const std::invalid_argument& error) {
        throw Error(fmt::format("{}:{}: {}{}", web_.config_file.string(), entry.first.Mark().line + 1, shown,
                                error.what()));
      }
    }
  }

  void read_keys(const YAML::Node& map, const Readers& readers) const {
    std::set<std::string> seen;
    for_each_entry(map, [&](const std::string& key, const YAML::Node& value) {
      std::vector<std::string> keys;
      for (const auto& [name, read] : readers) {
        keys.push_back(name);
        if (model::lower_case(name) != model::lower_case(key)) continue;
        if (!seen.insert(name).second) throw std::invalid_argument("it is set twice");
        if (!value.IsNull()) read(value);
        return;
      }
      throw std::invalid_argument(fmt::format("unknown key; did you mean {}?", nearest(key, keys)));
    });
  }

  void add_readers(Readers& readers, const std::string& key, auth::Pem& pem) const {
    const auto fill = [this, &pem](const std::string& setting, bool is_file) -> Read {
      return [this, &pem, setting, is_file](const YAML::Node& node) {
        const std::string text = text_of(node);
        if (text.empty()) return;
        if (pem.is_set()) throw std::invalid_argument("give the text or the file, not both");
        pem.setting = fmt::format("{}: {}", web_.config_file.string(), setting);
        (is_file ? pem.path : pem.text) = is_file ? (web_.config_file.parent_path() / text).string() : text;
      };
    };
    readers[key] = fill(key, false);
    readers[key + "_file"] = fill(key + "_file", true);
  }

  void read_tls(const YAML::Node& map) {
    auth::TlsServerOptions& tls = tls_.emplace();
    const auto read_curves = [&](const YAML::Node& node) {
      for (const std::string& name : list_of(node)) {
        tls.curves.push_back(choose<std::string>(
            name,
            {{"CurveP256", "P-256"}, {"CurveP384", "P-384"}, {"CurveP521", "P-521"}, {"X25519", "X25519"}}));
      }
    };
    const auto read_names = [&](const YAML::Node& node) {
      tls.allowed_names = list_of(node);
      if (tls.allowed_names.empty())
        throw std::invalid_argument("an empty list would admit nobody; remove the key to admit all");
    };
    Readers readers = {
        {"client_auth_type", [&](const YAML::Node& node) { set_client_policy(tls, text_of(node)); }},
        {"client_allowed_sans", read_names},
        {"min_version", [&](const YAML::Node& node) { tls.oldest_version = version_of(node); }},
        {"max_version", [&](const YAML::Node& node) { tls.newest_version = version_of(node); }},
        {"cipher_suites", [&](const YAML::Node& node) { tls.cipher_suites = list_of(node); }},
        {"curve_preferences", read_curves},
        {"prefer_server_cipher_suites",
         [&](const YAML::Node& node) { tls.prefers_own_ciphers = switch_of(node); }}};
    add_readers(readers, "cert", tls.certificate);
    add_readers(readers, "key", tls.key);
    add_readers(readers, "client_ca", tls.client_authorities);
    read_keys(map, readers);
    if (map.size() == 0) {
      tls_.reset();
    } else if (const std::string_view mistake = wrong_with(tls); !mistake.empty()) {
      throw std::invalid_argument(std::string(mistake));
    }
  }

  void read_http(const YAML::Node& map) const {
    Readers headers;
    for (const auto& [name, values] :
         std::map<std::string, std::string>{{"Content-Security-Policy", ""},
                                            {"Strict-Transport-Security", ""},
                                            {"X-XSS-Protection", ""},
                                            {"X-Content-Type-Options", "nosniff"},
                                            {"X-Frame-Options", "deny|sameorigin"}}) {
      headers[name] = [this, header = name, allowed = values](const YAML::Node& node) {
        std::string value = text_of(node);
        value.erase(value.find_last_not_of('\n') + 1);
        if (!RE2::FullMatch(value, "[ -~]*") || value.size() > max_header_bytes)
          throw std::invalid_argument("it takes one line of ASCII, of up to 8 kB");
        if (value.empty()) return;
        if (!allowed.empty() && !RE2::FullMatch(value, "(?i)" + allowed))
          throw std::invalid_argument("it takes " + allowed);
        web_.headers[header] = value;
      };
    }
    // A client that offers HTTP/2 goes on in HTTP/1.1.
    read_keys(map,
              {{"http2", switch_of}, {"headers", [&](const YAML::Node& node) { read_keys(node, headers); }}});
  }

  void read_users(const YAML::Node& map) const {
    for_each_entry(map, [&](const std::string& user, const YAML::Node& hash) {
      if (!hash.IsScalar() || !auth::is_bcrypt_hash(hash.Scalar()))
        throw std::invalid_argument(
            "it takes a bcrypt hash, not the password; make one with htpasswd -nBC 10 USER");
      web_.users[user] = hash.Scalar();
    });
  }

  void read_rate_limit(const YAML::Node& map) const {
    const auto read_interval = [&](const YAML::Node& node) {
      if (text_of(node) != "0") web_.rate_limit.interval = parse_duration(text_of(node), {});
    };
    read_keys(map, {{"interval", read_interval}, {"burst", [&](const YAML::Node& node) {
                                                    web_.rate_limit.burst = parse_count(text_of(node), 0);
                                                  }}});
    if (web_.rate_limit.interval.count() > 0 && web_.rate_limit.burst == 0)
      throw std::invalid_argument("without a burst of 1 or more, every request would be refused");
  }

  static constexpr std::size_t max_header_bytes = 8192;

  WebOptions& web_;
  std::optional<auth::TlsServerOptions> tls_;
};

}  // namespace

std::optional<auth::TlsServerOptions> read_web_file(WebOptions& web) {
  const std::string path = web.config_file.string();
  const std::string text = read_text_file(web.config_file, "web.config.file");
  if (text.size() > std::size_t{1} << 20U) throw Error(path + ": larger than 1 MB");
  try {
    const std::vector<YAML::Node> documents = YAML::LoadAll(text);
    const auto has_content = [](const YAML::Node& document) { return !document.IsNull(); };
    const auto first = std::ranges::find_if(documents, has_content);
    if (first == documents.end()) return std::nullopt;
    if (std::ranges::count_if(documents, has_content) > 1)
      throw std::invalid_argument("it holds several documents; join them");
    return WebFile(web).read(*first);
  } catch (const YAML::Exception& error) {
    // After a colon, the message quotes the file.
    const std::string reason = error.msg.substr(0, error.msg.find(':'));
    const bool has_odd_space = RE2::PartialMatch(text, R"(\t|\x{A0}|\r[^\n])");
    throw Error(fmt::format("{}:{}: not valid YAML: {}{}", path, error.mark.line + 1, reason,
                            has_odd_space ? "; the file has a tab, a no-break space or a bare CR" : ""));
  } catch (const std::invalid_argument& error) {
    throw Error(fmt::format("{}: {}", path, error.what()));
  }
}

}  // namespace tidemark::config
