// OAUTHBEARER and MSK's IAM on a real broker. Every endpoint is a mock on loopback.
#include <fmt/core.h>

#include <atomic>

#include "auth/encoding.hpp"
#include "support/login_rig.hpp"
#include "support/scene.hpp"
#include "support/stamped.hpp"
#include "support/web_mock.hpp"

namespace tidemark::test {
namespace {

using http::text_response;
using Method = http::Route::Method;

constexpr const char* login_failed = "SASL_AUTHENTICATION_FAILED";
// How every token below begins.
constexpr const char* jwt_header = "eyJhbGciOiJub25lIn0";

LoginRig& rig() { return LoginRig::shared(); }

std::string jwt(int seconds) {
  const std::string claims = fmt::format(R"({{"sub":"monitor","exp":{}}})", (wall_millis() / 1000) + seconds);
  return fmt::format("{}.{}.", jwt_header, auth::to_base64url(claims));
}

http::Response grant(int seconds) {
  return text_response(200, fmt::format(R"({{"access_token":"{}"}})", jwt(seconds)));
}

// Without the variables that would lead to a proxy or to real credentials.
Exporter start(const std::string& listener, const Arguments& flags, const Arguments& environment = {}) {
  return Exporter(Arguments{rig().server_flag(listener), "--log.level=debug"} + flags,
                  Arguments{"-i", with_current_librdkafka()} + environment);
}

Arguments bearer(const Arguments& more = {}) {
  return properties(Arguments{"security.protocol=SASL_PLAINTEXT", "sasl.mechanism=OAUTHBEARER"} + more);
}

Arguments client_of(const std::string& url) {
  return bearer({"sasl.oauthbearer.method=oidc", "sasl.oauthbearer.token.endpoint.url=" + url,
                 "sasl.oauthbearer.client.id=my app",
                 std::string("sasl.oauthbearer.client.secret=") + password,
                 "sasl.oauthbearer.scope=kafka read",
                 "sasl.oauthbearer.extensions=logicalCluster=lkc-1, identityPoolId=pool-2"});
}

TEST(OAuth, OneClientFeedsBothStacksAndRenewsWithoutAGapThoughItsServerFailsOnce) {
  std::atomic<int> asked = 0;
  WebMock server(Method::post,
                 [&](const http::Request&) { return ++asked == 3 ? text_response(503, "") : grant(16); });
  Exporter exporter = start("OAUTH", client_of(server.url()));
  expect_to_log_in(exporter, jwt_header);
  EXPECT_EQ(asked, 1);

  const Scrape scrape = exporter.wait_until("more tokens", [&](const Scrape&) { return asked >= 4; });

  EXPECT_EQ(scrape.value("tidemark_kafka_errors_total"), absent) << exporter.log();
  const http::Request request = server.requests().at(0);
  EXPECT_EQ(request.body, "grant_type=client_credentials&scope=kafka%20read");
  EXPECT_EQ(auth::from_base64(request.authorization.substr(6)), std::string("my%20app:") + password);
}

TEST(OAuth, WorksWithKafkaExportersFlagsAndAServerThatWantsTheSecretInTheForm) {
  WebMock server(Method::post, [](const http::Request& request) {
    const bool is_right =
        request.body.ends_with(std::string("scope=a%20b&client_id=app&client_secret=") + password);
    return is_right ? grant(600) : text_response(401, "");
  });
  Exporter exporter =
      start("OAUTH",
            {"--sasl.enabled", "--sasl.mechanism=OAuthBearer", "--sasl.username=app",
             "--sasl.oauthbearer-scopes=a,b"},
            {"SASL_OAUTHBEARER_TOKEN_URL=" + server.url(), std::string("SASL_USER_PASSWORD=") + password});
  expect_to_log_in(exporter, jwt_header);
}

TEST(OAuth, AServerThatRefusesOrIsAwayIsNamed) {
  WebMock server(Method::post, [](const http::Request& request) {
    return text_response(401, R"({"error": "invalid_client", "error_description": ")" + request.body + "\"}");
  });
  Exporter refused = start("OAUTH", client_of(server.url()));
  expect_to_fail(refused, login_failed,
                 "the token server 127.0.0.1 answered 401 invalid_client; check sasl.oauthbearer.client.id");
  Exporter away =
      start("OAUTH", client_of(fmt::format("http://{}/?key={}", loopback(free_port()), password)));
  expect_to_fail(away, login_failed, "no answer from the token server 127.0.0.1");
}

TEST(OAuth, ATokenFileMayComeLateAndBeReplacedWhenItIsRefused) {
  TempDir dir;
  Exporter exporter = start("OAUTH", bearer() + Arguments{"--kafka.token-file=" + dir.path("token")});
  expect_to_fail(exporter, login_failed, "token: No such file");
  dir.write("token", password);
  await("a refusal",
        [&] { return occurrences(exporter.log(), "the token was refused; check its audience") > 0; });

  dir.write("token", "\xEF\xBB\xBF" + jwt(600) + "\r\n");

  expect_to_log_in(exporter, jwt_header);
}

TEST(OAuth, ATokenCommandIsRunAndItsFailureShowsNoOutput) {
  Exporter exporter =
      start("OAUTH", bearer() + Arguments{"--kafka.token-command=echo \"$TOKEN\""}, {"TOKEN=" + jwt(600)});
  expect_to_log_in(exporter, jwt_header);
  Exporter failing = start(
      "OAUTH",
      bearer() + Arguments{fmt::format("--kafka.token-command=echo {0}; echo {0} >&2; exit 3", password)});
  expect_to_fail(failing, login_failed, "kafka.token_command ended with status 3; run it by hand");
}

TEST(OAuth, ATokenOutlivesItsSourceThroughAReload) {
  TempDir dir;
  Exporter exporter = start(
      "OAUTH",
      bearer() + Arguments{"--kafka.token-file=" + dir.write("token", jwt(600)), "--web.enable-lifecycle"});
  expect_to_log_in(exporter, jwt_header);
  std::filesystem::remove(dir.path("token"));

  ASSERT_EQ(http_post(exporter.url("/-/reload"), "").status, 200);

  EXPECT_EQ(exporter.after_cycles(2).value("tidemark_kafka_errors_total"), absent);
}

class Msk : public testing::Test {
 protected:
  static constexpr const char* session = "session/token+with=signs";

  static void expect_a_token_as_from_aws(Exporter& exporter, const std::string& id,
                                         const std::string& session_token) {
    expect_to_log_in(exporter, "aHR0cHM6Ly9rYWZrYS");
    const Finished signer = run({"-i", "PYTHONPATH=" + build_path("tools/python"), "/usr/bin/python3",
                                 source_path("tests/hosts/compare_msk_token.py"), rig().last_msk_token(), id,
                                 password, session_token});
    EXPECT_EQ(signer.status, 0) << signer.output;
  }

  Arguments flags = bearer() + Arguments{"--kafka.aws-region=eu-west-1"};
};

TEST_F(Msk, SignsWithKeysFromTheEnvironment) {
  const Arguments keys{"AWS_ACCESS_KEY_ID=FIXED", std::string("AWS_SECRET_ACCESS_KEY=") + password,
                       "AWS_REGION=eu-west-1"};
  const Arguments inherited{"--sasl.enabled", "--sasl.mechanism=awsiam"};
  Exporter exporter = start("MSK", inherited, keys);
  expect_a_token_as_from_aws(exporter, "FIXED", "");
  Exporter elsewhere = start("MSK", inherited + Arguments{"--sasl.aws-region=us-east-1"}, keys);
  expect_to_fail(elsewhere, login_failed, "its role may kafka-cluster:Connect");
}

TEST_F(Msk, AssumesARoleWithAWebIdentityFile) {
  WebMock sts(Method::post, [](const http::Request& request) {
    if (request.body.find("WebIdentityToken=pod.jwt") == std::string::npos)
      return text_response(403, "<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>");
    return text_response(
        200, fmt::format(
                 "<Credentials>\n<AccessKeyId>ASSUMED</AccessKeyId><SecretAccessKey>{}</SecretAccessKey>"
                 "<SessionToken>{}</SessionToken><Expiration>2199-01-01T00:00:00Z</Expiration></Credentials>",
                 password, session));
  });
  TempDir dir;
  Exporter exporter =
      start("MSK", flags,
            {"AWS_WEB_IDENTITY_TOKEN_FILE=" + dir.write("token", "stale"),
             "AWS_ROLE_ARN=arn:aws:iam::1:role/monitor", "AWS_ENDPOINT_URL_STS=" + sts.url()});
  expect_to_fail(exporter, login_failed, "AWS STS answered 403 AccessDenied; check AWS_ROLE_ARN");

  dir.write("token", "pod.jwt\n");

  expect_a_token_as_from_aws(exporter, "ASSUMED", session);
  EXPECT_THAT(sts.requests().back().body,
              testing::StartsWith(
                  "Action=AssumeRoleWithWebIdentity&RoleArn=arn%3Aaws%3Aiam%3A%3A1%3Arole%2Fmonitor&"));
}

TEST_F(Msk, AsksTheContainersEndpoint) {
  WebMock agent(Method::get, [](const http::Request&) {
    return text_response(
        200,
        fmt::format(
            R"({{"AccessKeyId": "TASK", "SecretAccessKey": "{}", "Token": "{}", "Expiration": "2199-01-01T00:00:00Z"}})",
            password, session));
  });
  TempDir dir;
  Exporter exporter =
      start("MSK", flags,
            {"AWS_CONTAINER_CREDENTIALS_FULL_URI=" + agent.url(),
             "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE=" + dir.write("token", "pod-identity\n")});
  expect_a_token_as_from_aws(exporter, "TASK", session);
  EXPECT_EQ(agent.requests().at(0).authorization, "pod-identity");
}

TEST_F(Msk, AnEnvironmentWithoutUsableCredentialsFailsTheCheck) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"AWS_PROFILE=monitor", "there are no AWS credentials"},
      {"AWS_ACCESS_KEY_ID=FIXED", "set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"},
      {"AWS_WEB_IDENTITY_TOKEN_FILE=token", "needs AWS_ROLE_ARN"},
      {"AWS_CONTAINER_CREDENTIALS_FULL_URI=ftp://127.0.0.1/keys", "must be https, or on loopback"}};
  for (const auto& [variable, words] : mistakes) {
    const Finished check = run(
        Arguments{"-i", variable, build_path("tidemark"), "--config.check", "--kafka.server=127.0.0.1:1"} +
        flags);
    EXPECT_EQ(check.status, 2);
    EXPECT_THAT(check.output, HasSubstr(words));
  }
}

}  // namespace
}  // namespace tidemark::test
