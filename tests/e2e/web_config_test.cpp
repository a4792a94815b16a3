// Prometheus's web configuration file, with curl and a real Prometheus as the scrapers.
#include <fmt/core.h>

#include "support/certificates.hpp"
#include "support/prometheus.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

// Of "tide", at the lowest cost.
constexpr const char* hash = "$2y$04$abcdefghijklmnopqrstuu1qpP1CMp/0kFovmakDl70ruBcZs2vS.";

class WebConfig : public testing::Test {
 protected:
  WebConfig() {
    for (const char* name : {"server", "ca", "stranger"}) make_certificate(dir.path(name));
    issue_certificate(dir.path("prometheus"), dir.path("ca"), "URI:spiffe://cluster/prometheus");
    issue_certificate(dir.path("other"), dir.path("ca"), "DNS:other");
  }

  static Exporter start(const Arguments& flags) {
    return Exporter(Arguments{"--clients.listen-address=127.0.0.1:0"} + flags);
  }
  Exporter with_file(const std::string& yaml) {
    return start({"--web.config.file=" + dir.write("web.yml", yaml)});
  }

  // The status line, headers and body; or curl's complaint.
  [[nodiscard]] std::string get(const Exporter& exporter, const Arguments& flags = {},
                                const std::string& scheme = "https") const {
    return run(Arguments{"curl", "-sSi", "--noproxy", "*", "--cacert", dir.path("server.crt"),
                         scheme + "://" + loopback(exporter.port()) + "/metrics"} +
               flags)
        .output;
  }
  [[nodiscard]] Arguments as(const std::string& name) const {
    return {"--cert", dir.path(name + ".crt"), "--key", dir.path(name + ".key")};
  }

  TempDir dir;
  std::string tls = "tls_server_config:\n  cert_file: server.crt\n  key_file: server.key\n";
  testing::Matcher<std::string> has_metrics = HasSubstr("tidemark_build_info");
};

TEST_F(WebConfig, GivesTlsWithItsVersionsAndCiphers) {
  const Exporter exporter =
      with_file(tls +
                "  max_version: TLS12\n  cipher_suites: [TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256]\n"
                "  curve_preferences: [CurveP256]\nhttp_server_config: {http2: true}");
  EXPECT_THAT(get(exporter), has_metrics);
  EXPECT_THAT(get(exporter, {}, "http"), Not(has_metrics));
  EXPECT_THAT(get(exporter, {"--tlsv1.3"}), Not(has_metrics));
  EXPECT_THAT(get(exporter, {"--ciphers", "ECDHE-ECDSA-AES256-GCM-SHA384"}), Not(has_metrics));
}

TEST_F(WebConfig, AdmitsClientsByTheirCertificates) {
  const std::vector<std::pair<std::string, std::string>> admitted_by_policy = {
      {"RequestClientCert", "none stranger other prometheus"},
      {"RequireAnyClientCert", "stranger other prometheus"},
      {"VerifyClientCertIfGiven", "none other prometheus"},
      {"RequireAndVerifyClientCert", "other prometheus"},
      {"RequireAndVerifyClientCert\n  client_allowed_sans: [spiffe://cluster/prometheus, 127.0.0.1]",
       "prometheus"},
      {"VerifyClientCertIfGiven\n  client_allowed_sans: [other]", "other"}};
  for (const auto& [policy, admitted] : admitted_by_policy) {
    const Exporter exporter = with_file(tls + "  client_ca_file: ca.crt\n  client_auth_type: " + policy);
    for (const std::string name : {"none", "stranger", "other", "prometheus"}) {
      EXPECT_EQ(has_metrics.Matches(get(exporter, name == "none" ? Arguments{} : as(name))),
                occurrences(admitted, name) == 1)
          << policy << ", " << name;
    }
  }
}

TEST_F(WebConfig, AsksForAPasswordOnEveryRouteAndAddsHeaders) {
  const Exporter exporter = with_file(fmt::format(
      "basic_auth_users:\n  prometheus: {}\nhttp_server_config:\n  headers:\n    X-Frame-Options: deny\n",
      hash));
  for (int i = 0; i < 2; ++i) EXPECT_THAT(get(exporter, {"-u", "prometheus:tide"}, "http"), has_metrics);
  for (const char* wrong : {"prometheus:ebb", "nobody:tide", "prometheus:"})
    EXPECT_THAT(get(exporter, {"-u", wrong}, "http"), testing::StartsWith("HTTP/1.1 401")) << wrong;
  for (const char* route : {"/", "/metrics", "/healthz"}) {
    EXPECT_THAT(http_get(exporter.url(route)).headers,
                testing::AllOf(HasSubstr("401"), HasSubstr("WWW-Authenticate: Basic"),
                               HasSubstr("X-Frame-Options: deny")));
  }
  EXPECT_EQ(http_post(exporter.url("/-/reload"), "").status, 401);
}

TEST_F(WebConfig, LimitsTheRate) {
  const Exporter exporter = with_file("rate_limit: {interval: 1h, burst: 2}");
  for (const long status : {200, 200, 429}) EXPECT_EQ(http_get(exporter.url("/metrics")).status, status);
}

TEST_F(WebConfig, ARealPrometheusKeepsScrapingWhileTheCertificateIsReplaced) {
  issue_certificate(dir.path("server"), dir.path("ca"), "IP:127.0.0.1");
  const Exporter exporter =
      with_file(fmt::format("{}  client_ca_file: ca.crt\n  client_auth_type: "
                            "RequireAndVerifyClientCert\nbasic_auth_users: {{prometheus: '{}'}}",
                            tls, hash));
  const std::uint16_t port = free_port();
  const Process server(
      {build_path("tools/prometheus/usr/bin/prometheus"), "--storage.tsdb.path=" + dir.path("data"),
       "--web.listen-address=" + loopback(port),
       "--config.file=" + dir.write("prometheus.yml", fmt::format(R"(
global: {{scrape_interval: 1s}}
scrape_configs:
- job_name: tidemark
  scheme: https
  basic_auth: {{username: prometheus, password: tide}}
  tls_config: {{ca_file: ca.crt, cert_file: prometheus.crt, key_file: prometheus.key}}
  static_configs: [{{targets: ['{}']}}])",
                                                                  loopback(exporter.port())))});
  const PrometheusApi prometheus(port);
  const auto await_samples = [&](const std::string& query) {
    await(query, [&] {
      return http_get("http://" + loopback(port) + "/-/ready").status == 200 &&
             !prometheus.query(query).empty();
    });
  };
  await_samples("tidemark_build_info");

  issue_certificate(dir.path("server"), dir.path("ca"), "IP:127.0.0.1,DNS:renewed");

  await("a reload", [&] { return occurrences(exporter.log(), "the settings were reloaded") > 0; });
  EXPECT_THAT(
      run(Arguments{"curl", "-sS", "--noproxy", "*", "--cacert", dir.path("ca.crt"), "-u", "prometheus:tide",
                    "--resolve", fmt::format("renewed:{}:127.0.0.1", exporter.port()),
                    fmt::format("https://renewed:{}/metrics", exporter.port())} +
          as("prometheus"))
          .output,
      has_metrics);
  await_samples(fmt::format("timestamp(up) > {}", std::time(nullptr) + 2));
  EXPECT_EQ(prometheus.query("min_over_time(up[1h]) == 1").size(), 1);
}

TEST_F(WebConfig, KafkaExportersFlagsGiveMutualTls) {
  const Exporter exporter =
      start({"--server.tls.enabled", "--server.tls.mutual-auth-enabled=true",
             "--server.tls.ca-file=" + dir.path("ca.crt"), "--server.tls.cert-file=" + dir.path("server.crt"),
             "--server.tls.key-file=" + dir.path("server.key")});
  EXPECT_THAT(get(exporter, as("other")), has_metrics);
  EXPECT_THAT(get(exporter, as("stranger")), Not(has_metrics));
}

}  // namespace
}  // namespace tidemark::test
