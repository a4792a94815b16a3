// Properties files, and logins whose parts do not go together.
#include "support/certificates.hpp"
#include "support/loading.hpp"

namespace tidemark::config {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

class PropertiesFile : public testing::Test {
 protected:
  Config from(const std::string& text, const Arguments& flags = {}) {
    return load(
        parse_command_line(Arguments{"--kafka.properties-file=" + dir.write("c.conf", text)} + flags));
  }
  std::string password_from(const std::string& line) {
    return from(login + line).cluster.properties.at("sasl.password");
  }

  TempDir dir;
  std::string login = "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.username=me\n";
  std::string jaas = "sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required ";
};

TEST_F(PropertiesFile, AsSavedOnWindowsIsTheSame) {
  const Config clean = from("bootstrap.servers=a:1,b:2\n" + login + "sasl.password=x");
  const Config saved = from(
      "\xEF\xBB\xBF# caf\xE9\r\n\r\nMetadata.Broker.List : a:1, \\\r\n  b:2\r\n\tsecurity.protocol = "
      "SASL_PLAINTEXT \r\n"
      "! old\r\nsasl.mechanisms=plain\r\nsasl.username=old\r\nsasl.username=me\r\nsasl.password=x\r\n");
  EXPECT_EQ(saved.cluster.properties, clean.cluster.properties);
  EXPECT_THAT(saved.cluster.bootstrap, ElementsAre(model::Address{"a", 1}, model::Address{"b", 2}));
}

TEST_F(PropertiesFile, MayHaveWhatItsOwnClientsIgnore) {
  const Config config = from(login +
                             "sasl.password=x\nbootstrap.servers=SASL_PLAINTEXT://a:1,sasl_plaintext://b:2\n"
                             "ssl.endpoint.identification.algorithm=\nsasl.kerberos.service.name=kafka");
  EXPECT_THAT(config.cluster.bootstrap, ElementsAre(model::Address{"a", 1}, model::Address{"b", 2}));
}

TEST_F(PropertiesFile, KeepsAPasswordAsKcatDoesAndUnescapesJaasAsJavaDoes) {
  EXPECT_EQ(password_from(R"(sasl.password=a\n#b=${c}"\)"), R"(a\n#b=${c}"\)");
  EXPECT_EQ(password_from(jaas + R"(username=me password="a\\"; b\\\\c\u00e9";)"), "a\"; b\\cé");
}

TEST_F(PropertiesFile, YieldsToFlagsAndPassesOverWhatIsForOtherClients) {
  const Config config = from(
      "bootstrap.servers=a\nclient.id=file\ngroup.id=g\nkey.serializer=K\nsecurity.protocol=SSL\n"
      "ssl.endpoint.identification.algorithm=",
      {"--kafka.server=b", "-X", "client.id=flag"});
  EXPECT_EQ(config.cluster.bootstrap.at(0).host, "b");
  EXPECT_EQ(config.cluster.properties.at("client.id"), "flag");
  EXPECT_EQ(config.cluster.properties.at("ssl.endpoint.identification.algorithm"), "none");
  EXPECT_THAT(config.notices, ElementsAre(HasSubstr("need no equivalent here: group.id, key.serializer")));
}

TEST_F(PropertiesFile, AMistakeOrAJavaNameIsNamedWithItsLineAndCure) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"sasl.password=abc\nhunter2==", "c.conf:2: this seems to be the rest of the value above"},
      {"bootstrap.servers=SSL://a:1", "the protocol is the property security.protocol"},
      {"ssl.cipher.suites=TLS_RSA_WITH_AES_128_GCM_SHA256", "openssl ciphers -stdname"},
      {"# cut short", "c.conf: it holds no property"},
      {"\nhunter2", "c.conf:2: write it as name=value"},
      {"a=1\rsasl.password=hunter2", "c.conf:1: write it as name=value, one to a line"},
      {std::string("\xFF\xFE#\0", 4), "c.conf: not UTF-8 text"},
      {"securty.protocol=SSL", "c.conf:1: securty.protocol: property"},
      {"ssl.truststore.password=hunter2\nssl.truststore.location=/etc/my trust.jks",
       "c.conf:2: ssl.truststore.location: this name is Java's; here it is ssl.ca.location, which takes PEM; "
       "convert the "
       "store with: keytool -list -rfc -keystore '/etc/my trust.jks' > ca.pem"},
      {"ssl.keystore.key=hunter2 \\\n  hunter2", "here it is ssl.key.pem"},
      {"ssl.enabled.protocols=TLSv1.3", "remove it, since TLS here"},
      {"sasl.client.callback.handler.class=IAMClientCallbackHandler", "set kafka.aws_region"},
      {"sasl.jaas.config=com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true;",
       "set sasl.kerberos.principal"},
      {jaas + "username=me password=\"hunter2;", "sasl.jaas.config: write it as MODULE required"},
      {jaas + "username=me password=hunter2 tokenauth=true;", "delegation tokens are not supported"},
      {jaas + "username=me password=\"${env:hunter2}\";", "config providers are not run"},
      {jaas + "username=a password=b;\nssl.key.password=hunter2\\\\",
       "Java and kcat read a backslash differently"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT(message_of([&] { from(mistake.first); }), says_without_hunter2(mistake.second));
}

TEST(Login, WhosePartsDoNotGoTogetherIsRefused) {
  TempDir dir;
  make_certificate(dir.path("a"));
  must_run({"openssl", "pkey", "-in", dir.path("a.key"), "-aes256", "-passout", "pass:right", "-out",
            dir.path("locked.key")});
  must_run({"openssl", "pkcs12", "-export", "-in", dir.path("a.crt"), "-inkey", dir.path("a.key"), "-passout",
            "pass:right", "-out", dir.path("a.p12")});
  const std::string pem = read_file(dir.path("a.crt"));
  const Arguments tls{"-Xsecurity.protocol=SSL"};
  const Arguments certificate = tls + Arguments{"-Xssl.certificate.location=" + dir.path("a.crt")};
  const Arguments bearer{"-Xsecurity.protocol=SASL_PLAINTEXT", "-Xsasl.mechanism=OAUTHBEARER"};
  const Arguments kerberos{"-Xsecurity.protocol=SASL_PLAINTEXT", "-Xsasl.kerberos.principal=me"};
  const std::vector<std::pair<Arguments, std::string>> mistakes = {
      {certificate, "\"ssl.key.location\": a client certificate needs both"},
      {certificate + Arguments{"-Xssl.key.location=" + dir.path("locked.key"), "-Xssl.key.password=hunter2"},
       "its password is missing or wrong"},
      {certificate + Arguments{"-Xssl.key.pem=hunter2"}, "ssl.key.pem holds no PEM private key"},
      {tls + Arguments{"-Xssl.keystore.location=" + dir.path("a.p12"), "-Xssl.keystore.password=hunter2"},
       "does not open with ssl.keystore.password"},
      {tls + Arguments{"-Xssl.keystore.location=" + dir.path("a.crt")}, "is not PKCS#12"},
      {tls + Arguments{"-Xssl.ca.location=" + dir.write("cut.pem", pem + pem.substr(0, 300))},
       "holds a broken certificate"},
      {tls + Arguments{"-Xssl.ca.location=" + dir.write("t.jks", "\xFE\xED\xFE\xED")},
       "is a JKS store; convert it with: keytool -list"},
      {{"--kafka.tls-server-name=a"}, "kafka.tls_server_name: it has no effect unless security.protocol"},
      {bearer, "OAUTHBEARER needs exactly one of"},
      {bearer + Arguments{"--kafka.token-file=t", "--kafka.token-command=echo hunter2"},
       "OAUTHBEARER needs exactly one of"},
      {bearer + Arguments{"--kafka.token-file=t", "-Xsasl.password=hunter2"},
       "no effect unless sasl.mechanism is PLAIN or SCRAM"},
      {bearer + Arguments{"--kafka.token-file=t", "-Xsasl.oauthbearer.extensions=hunter2"},
       "write it as name=value"},
      {bearer + Arguments{"-Xsasl.oauthbearer.token.endpoint.url=file:///hunter2",
                          "-Xsasl.oauthbearer.client.id=a", "-Xsasl.oauthbearer.client.secret=b"},
       "it is not an http or https URL"},
      {bearer + Arguments{"--kafka.aws-region=Ireland"}, "\"Ireland\" is not an AWS region"},
      {kerberos + Arguments{"-Xsasl.kerberos.keytab=" + dir.path("a.crt")}, "is not a keytab"},
      {kerberos + Arguments{"-Xsasl.kerberos.kinit.cmd=true"}, "Tidemark renews its ticket itself"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT(message_of([&] { with(mistake.first); }), says_without_hunter2(mistake.second));
}

}  // namespace
}  // namespace tidemark::config
