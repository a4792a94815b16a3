#include "support/kdc.hpp"

#include <fmt/core.h>

#include "support/kafka.hpp"
#include "support/net.hpp"
#include "support/wait.hpp"

namespace tidemark::test {

Kdc::Kdc() {
  const std::uint16_t port = free_port();
  dir_.write("krb5.conf",
             fmt::format(R"([libdefaults]
default_realm = {0}
dns_lookup_kdc = false
dns_lookup_realm = false
dns_canonicalize_hostname = false
rdns = false
[realms]
{0} = {{
  kdc = {1}
  kdc_listen = {1}
  kdc_tcp_listen = {1}
  database_name = {2}principals
  key_stash_file = {2}stash
}}
[dbmodules]
db_module_dir = {3}
[logging]
kdc = FILE:{2}kdc.log
)",
                         realm, loopback(port), dir_.path(""), build_path("tools/kerberos/modules")));
  must_run(program("sbin/kdb5_util") + Arguments{"create", "-s", "-P", "master"});
  for (const std::string& query :
       {std::string("addprinc -randkey kafka/127.0.0.1"),
        fmt::format("addprinc -pw {} -maxlife 10s +requires_preauth monitor", password),
        fmt::format("ktadd -k {} kafka/127.0.0.1", keytab("kafka")),
        fmt::format("ktadd -norandkey -k {} monitor", keytab("monitor"))}) {
    must_run(program("sbin/kadmin.local") + Arguments{"-p", "admin", "-q", query});
  }
  Process& process = process_.emplace(program("sbin/krb5kdc") + Arguments{"-n"});
  await("the KDC", [&] {
    if (!process.is_running()) throw std::runtime_error(process.output());
    return Socket::connect_to(port).is_open();
  });
}

std::size_t Kdc::tickets_granted() const {
  return occurrences(read_file(dir_.path("kdc.log")), fmt::format("}}, monitor@{0} for krbtgt/{0}", realm));
}

Arguments Kdc::program(const std::string& path_below_usr) const {
  return {"KRB5_CONFIG=" + config_file(), "KRB5_KDC_PROFILE=" + config_file(),
          build_path("tools/kerberos/usr/" + path_below_usr)};
}

}  // namespace tidemark::test
