// Mutual TLS and Kerberos, on a real broker and a real KDC.
#include "support/login_rig.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

LoginRig& rig() { return LoginRig::shared(); }

Arguments mutual_tls(const Arguments& identity) {
  return Arguments{rig().server_flag("MTLS"), "--log.level=debug"} +
         properties(Arguments{"security.protocol=SSL", "ssl.ca.location=" + rig().file("broker.crt")} +
                    identity);
}

Arguments as(const std::string& path) {
  return {"ssl.certificate.location=" + path + ".crt", "ssl.key.location=" + path + ".key"};
}

TEST(MutualTls, TakesPemFilesWithAChain) {
  TempDir dir;
  const std::string chain =
      dir.write("chain.crt", read_file(rig().file("far.crt")) + read_file(rig().file("middle.crt")));
  Exporter exporter(
      mutual_tls({"ssl.certificate.location=" + chain, "ssl.key.location=" + rig().file("far.key")}));
  expect_to_log_in(exporter);
}

TEST(MutualTls, TakesPemText) {
  Exporter exporter(mutual_tls({"ssl.certificate.pem=${file:" + rig().file("client.crt") + "}",
                                "ssl.key.pem=${file:" + rig().file("client.key") + "}"}));
  expect_to_log_in(exporter);
}

TEST(MutualTls, TakesAnEncryptedKey) {
  const TempDir dir;
  must_run({"openssl", "pkey", "-in", rig().file("client.key"), "-aes256", "-passout",
            std::string("pass:") + password, "-out", dir.path("locked.key")});
  Exporter exporter(
      mutual_tls(as(rig().file("client")) + Arguments{"ssl.key.location=" + dir.path("locked.key"),
                                                      std::string("ssl.key.password=") + password}));
  expect_to_log_in(exporter);
}

TEST(MutualTls, TakesTheKeystoreThatTheAdviceOnAJksStoreMakes) {
  const TempDir dir;
  must_run({"openssl", "pkcs12", "-export", "-in", rig().file("client.crt"), "-inkey",
            rig().file("client.key"), "-passout", std::string("pass:") + password, "-out",
            dir.path("first.p12")});
  must_run({"keytool", "-importkeystore", "-srckeystore", dir.path("first.p12"), "-srcstorepass", password,
            "-destkeystore", dir.path("it's.jks"), "-deststoretype", "JKS", "-deststorepass", password});
  const auto with_store = [&](const std::string& name) {
    return mutual_tls(
        {"ssl.keystore.location=" + dir.path(name), std::string("ssl.keystore.password=") + password});
  };
  const std::string advice =
      run(Arguments{build_path("tidemark"), "--config.check"} + with_store("it's.jks")).output;
  const std::size_t command = advice.find("keytool");
  ASSERT_NE(command, std::string::npos) << advice;

  must_run({"-C", dir.path(""), "sh", "-c",
            advice.substr(command, advice.find(", and") - command) + " -srcstorepass $0 -deststorepass $0",
            password});

  for (const char* store : {"first.p12", "client.p12"}) {
    Exporter exporter(with_store(store));
    expect_to_log_in(exporter);
  }
}

TEST(MutualTls, AMissingOrUntrustedCertificateIsNamed) {
  Exporter anonymous(mutual_tls({}));
  expect_to_fail(anonymous, "TLS_FAILED", "it wants a client certificate; set ssl.certificate.location");
  Exporter without_its_chain(mutual_tls(as(rig().file("far"))));
  expect_to_fail(without_its_chain, "TLS_FAILED", "it does not accept the client certificate");
}

TEST(MutualTls, AServerThatAskedForNoCertificateIsNotSaidToWantOne) {
  // An exporter's own listener ends the connection after the handshake, as a proxy without a backend does.
  const Exporter not_kafka({"--clients.listen-address=127.0.0.1:0", "--server.tls.enabled",
                            "--server.tls.cert-file=" + rig().file("broker.crt"),
                            "--server.tls.key-file=" + rig().file("broker.key")});
  Arguments flags = mutual_tls({});
  flags.front() = "--kafka.server=" + loopback(not_kafka.port());
  Exporter exporter(flags);
  EXPECT_EQ(exporter.after_cycles().value("tidemark_kafka_errors_total", {{"error", "TLS_FAILED"}}), absent)
      << exporter.log();
}

TEST(MutualTls, AServerNameIsHeldAgainstTheCertificateByBothStacks) {
  std::string by_name = rig().server_flag("MTLS");
  by_name.replace(by_name.find("127.0.0.1"), 9, "localhost");
  Arguments flags = mutual_tls(as(rig().file("client")));
  flags.front() = by_name;
  Exporter right(flags + Arguments{"--kafka.tls-server-name=127.0.0.1"});
  expect_to_log_in(right);

  Exporter wrong(flags + Arguments{"--kafka.tls-server-name=kafka.example"});
  expect_to_fail(wrong, "TLS_FAILED", "hostname mismatch");
  flags = flags + Arguments{"--collect.source=librdkafka", "--collect.timeout=1s"};
  Exporter wrong_for_librdkafka(flags + Arguments{"--kafka.tls-server-name=kafka.example"});
  expect_to_fail(wrong_for_librdkafka, "TLS_FAILED", "librdkafka: TLS failed");
  Exporter untrusted(flags + Arguments{"--kafka.tls-server-name=127.0.0.1", "-X",
                                       "ssl.ca.location=" + rig().file("ca.crt")});
  expect_to_fail(untrusted, "TLS_FAILED", "librdkafka: TLS failed");
}

TEST(MutualTls, WorksWithStrimzisCommandLine) {
  Exporter exporter(
      {"--group.filter=.*", "--topic.filter=.*", "--group.exclude=^excluded-.*", "--tls.enabled",
       "--tls.ca-file=" + rig().file("broker.crt"), "--tls.cert-file=" + rig().file("client.crt"),
       "--tls.key-file=" + rig().file("client.key"), rig().server_flag("MTLS"), "--log.enable-sarama",
       "--no-offset.show-all", "--verbosity=0", "--kafka.version=4.1.0"});
  expect_to_log_in(exporter);
  EXPECT_EQ(http_get(exporter.url("/healthz")).body, "ok");
  EXPECT_EQ(occurrences(exporter.log(), "no meaning here: --kafka.version, --log.enable-sarama"), 1);
}

// As the kubelet does it: the files are links through ..data, which is itself a link that is swapped.
TEST(MutualTls, FollowsAKubernetesSecretAndOutlivesABrokenOne) {
  const TempDir dir;
  const auto publish = [&](const std::string& version, const std::string& certificate,
                           const std::string& key) {
    std::filesystem::create_directory(dir.path(version));
    std::filesystem::copy(rig().file(certificate), dir.path(version + "/tls.crt"));
    std::filesystem::copy(rig().file(key), dir.path(version + "/tls.key"));
    std::filesystem::create_directory_symlink(version, dir.path("..next"));
    std::filesystem::rename(dir.path("..next"), dir.path("..data"));
  };
  publish("..1", "far.crt", "far.key");
  for (const std::string name : {"tls.crt", "tls.key"})
    std::filesystem::create_symlink("..data/" + name, dir.path(name));
  Exporter exporter(mutual_tls(as(dir.path("tls"))));
  expect_to_fail(exporter, "TLS_FAILED", "it does not accept the client certificate");

  publish("..2", "client.crt", "client.key");
  expect_to_log_in(exporter);

  publish("..3", "client.crt", "far.key");
  exporter.wait_for("tidemark_config_last_reload_successful", {}, 0);
  EXPECT_THAT(exporter.log(), HasSubstr("tls.key is not the key of ssl.certificate.location"));
  EXPECT_EQ(exporter.after_cycles(2).value("tidemark_collector_success"), 8);
  publish("..4", "client.crt", "client.key");
  exporter.wait_for("tidemark_config_last_reload_successful", {}, 1);
}

Arguments kerberos(const Arguments& more) {
  return Arguments{rig().server_flag("KERBEROS"), "--kafka.kerberos-config=" + rig().kdc().config_file(),
                   "--log.level=debug"} +
         properties(Arguments{"security.protocol=SASL_PLAINTEXT", "sasl.mechanism=GSSAPI"} + more);
}

TEST(Kerberos, RenewsItsTicketFromAKeytabWithoutAGap) {
  const Arguments login =
      kerberos({"sasl.kerberos.principal=monitor", "sasl.kerberos.keytab=" + rig().kdc().keytab("monitor")});
  Exporter exporter(login);
  expect_to_log_in(exporter);
  const std::size_t granted = rig().kdc().tickets_granted();

  exporter.wait_until("more tickets", [&](const Scrape& scrape) {
    EXPECT_EQ(scrape.value("tidemark_kafka_up"), 1);
    return rig().kdc().tickets_granted() >= granted + 3;
  });

  // Debian 12's librdkafka cannot renew a session, so only its request may have failed.
  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(scrape.value("tidemark_kafka_errors_total"),
            scrape.value("tidemark_kafka_errors_total", {{"api", "DescribeConfigs"}}));
}

TEST(Kerberos, WorksWithTheCommunityChartsCommandLineAndWithAPassword) {
  const Arguments chart{"--verbosity=0",
                        rig().server_flag("KERBEROS"),
                        "--sasl.enabled",
                        "--sasl.service-name=kafka",
                        "--sasl.kerberos-config-path=" + rig().kdc().config_file(),
                        std::string("--sasl.realm=") + Kdc::realm,
                        "--sasl.keytab-path=" + rig().kdc().keytab("monitor"),
                        "--sasl.mechanism=gssapi",
                        "--sasl.username=monitor"};
  Exporter with_keytab(chart + Arguments{"--sasl.kerberos-auth-type=keytabAuth"});
  expect_to_log_in(with_keytab);
  Exporter with_password(chart + Arguments{"--sasl.kerberos-auth-type=userAuth"},
                         {std::string("SASL_USER_PASSWORD=") + password});
  expect_to_log_in(with_password);
}

TEST(Kerberos, UsesTheTicketsThatAnotherProgramKeeps) {
  const TempDir dir;
  const Arguments cache{"KRB5CCNAME=" + dir.path("tickets")};
  Exporter exporter(kerberos({}), cache);
  expect_to_fail(exporter, "SASL_AUTHENTICATION_FAILED", "that there is a keytab or a ticket");
  must_run(cache + rig().kdc().program("bin/kinit") +
           Arguments{"-k", "-t", rig().kdc().keytab("monitor"), "monitor"});
  expect_to_log_in(exporter);
}

TEST(Kerberos, AWrongPasswordOrServiceIsNamed) {
  Exporter wrong_password(
      kerberos({"sasl.kerberos.principal=monitor", std::string("sasl.password=not-") + password}));
  expect_to_fail(wrong_password, "SASL_AUTHENTICATION_FAILED",
                 "no Kerberos ticket for monitor (Preauthentication failed); check");
  Exporter wrong_service(
      kerberos({"sasl.kerberos.principal=monitor", std::string("sasl.password=") + password,
                "sasl.kerberos.service.name=other"}));
  expect_to_fail(wrong_service, "SASL_AUTHENTICATION_FAILED",
                 "no Kerberos ticket for the service other/127.0.0.1");
}

}  // namespace
}  // namespace tidemark::test
