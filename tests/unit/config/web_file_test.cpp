#include "support/certificates.hpp"
#include "support/loading.hpp"

namespace tidemark::config {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::Pair;

class WebFile : public testing::Test {
 protected:
  WebFile() { make_certificate(dir.path("a")); }
  Config from(const std::string& yaml) { return with({"--web.config.file=" + dir.write("web.yml", yaml)}); }

  TempDir dir;
  std::string tls = "tls_server_config:\n  cert_file: a.crt\n  key_file: a.key\n";
};

TEST_F(WebFile, MayBeEmptyOrSavedOnWindows) {
  for (const char* empty :
       {"", "# none\n", "---\n", "tls_server_config:\nbasic_auth_users: {}", "tls_server_config: {}"})
    EXPECT_FALSE(from(empty).web.tls) << empty;
  const Config config = from(
      "\xEF\xBB\xBF---\r\nTLS_server_config:\r\n  cert_file: a.crt\r\n\r\n  key_file: a.key\r\n  "
      "min_version: tls13\r\n"
      "http_server_config:\r\n  headers:\r\n    x-frame-options: DENY\r\n");
  EXPECT_TRUE(config.web.tls);
  EXPECT_THAT(config.web.headers, ElementsAre(Pair("X-Frame-Options", "DENY")));
  EXPECT_THAT(config.watched_files, ElementsAre(dir.path("a.crt"), dir.path("a.key"), dir.path("web.yml")));
}

TEST_F(WebFile, ThatIsEmptiedDoesNotOpenARunningListener) {
  EXPECT_THAT(message_of([&] { check_reloadable(from(tls), from("")); }),
              testing::HasSubstr("only with a restart"));
  EXPECT_EQ(message_of([&] { check_reloadable(from(""), from(tls)); }), "no error");
}

TEST_F(WebFile, AMistakeIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"\nbasic_auth_user: {a: hunter2}",
       "web.yml:2: basic_auth_user: unknown key; did you mean basic_auth_users?"},
      {tls + "  client_auth: x", "web.yml:4: client_auth: unknown key; did you mean client_"},
      {"http_server_config: {headers: {Server: x}}", "Server: unknown key"},
      {"http_server_config: {headers: {X-XSS-Protection: \"0\\r\\nSet-Cookie: a\"}}",
       "it takes one line of ASCII"},
      {"basic_auth_users:\n  me: hunter2", "web.yml:2: me: it takes a bcrypt hash"},
      {"basic_auth_users:\n  me:hunter2", "web.yml:1: basic_auth_users: it takes lines of key: value"},
      {"basic_auth_users:\n  me:", "me: it takes a bcrypt hash"},
      {"basic_auth_users: {me: \"hunter2}\n---", "not valid YAML"},
      {tls + "\tmin_version: TLS13", "the file has a tab"},
      {tls + "  client_allowed_sans: []", "an empty list would admit nobody"},
      {tls + tls, "web.yml:4: tls_server_config: it is set twice"},
      {tls + "---\n" + tls, "several documents"},
      {"tls_server_config: {cert_file: a.crt}", "it needs both cert_file and key_file"},
      {"tls_server_config: {cert_file: a.crt, key: hunter2}", "web.yml: key holds no PEM private key"},
      {tls + "  key: hunter2", "give the text or the file, not both"},
      {tls + "  client_ca_file: a.crt", "no effect without client_auth_type"},
      {tls + "  client_auth_type: RequireAndVerifyClientCert", "needs client_ca_file"},
      {tls + "  client_auth_type: RequireAnyClientCert\n  client_allowed_sans: [a]",
       "anyone could claim a name"},
      {tls + "  min_version: 1.2", "\"1.2\" is not one of TLS10, TLS11, TLS12, TLS13"},
      {tls + "  cipher_suites: [RC5]", "\"RC5\" is not a cipher suite"},
      {"rate_limit: {interval: 1s}", "without a burst"},
      {std::string(100'000, '['), "not valid YAML"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT(message_of([&] { from(mistake.first); }), says_without_hunter2(mistake.second));
}

}  // namespace
}  // namespace tidemark::config
