#include "auth/kerberos.hpp"

#include <fmt/core.h>
#include <krb5.h>

#include <cstdlib>
#include <stdexcept>

namespace tidemark::auth {
namespace {

constexpr const char* own_cache = "MEMORY:tidemark";

class Kinit {
 public:
  explicit Kinit(const KerberosLogin& login) : login_(login) {}
  ~Kinit() {
    if (context_ == nullptr) return;
    if (cache_ != nullptr) krb5_cc_close(context_, cache_);
    if (fresh_ != nullptr) krb5_cc_destroy(context_, fresh_);
    if (keytab_ != nullptr) krb5_kt_close(context_, keytab_);
    krb5_free_cred_contents(context_, &ticket_);
    krb5_free_principal(context_, principal_);
    krb5_free_context(context_);
  }
  Kinit(const Kinit&) = delete;
  Kinit& operator=(const Kinit&) = delete;

  Credential run() {
    check(krb5_init_context(&context_));
    check(krb5_parse_name(context_, login_.principal.c_str(), &principal_));
    if (login_.keytab.empty()) {
      check(krb5_get_init_creds_password(context_, &ticket_, principal_, login_.password.c_str(), nullptr,
                                         nullptr, 0, nullptr, nullptr));
    } else {
      check(krb5_kt_resolve(context_, ("FILE:" + login_.keytab).c_str(), &keytab_));
      check(krb5_get_init_creds_keytab(context_, &ticket_, principal_, keytab_, 0, nullptr, nullptr));
    }
    // Filled apart and then moved, so that a login meanwhile never finds the cache empty.
    check(krb5_cc_new_unique(context_, "MEMORY", nullptr, &fresh_));
    check(krb5_cc_initialize(context_, fresh_, ticket_.client));
    check(krb5_cc_store_cred(context_, fresh_, &ticket_));
    check(krb5_cc_resolve(context_, own_cache, &cache_));
    check(krb5_cc_move(context_, fresh_, cache_));
    fresh_ = nullptr;
    // Its times are unsigned in a signed type.
    return {.expires_at = WallClock::from_time_t(static_cast<std::uint32_t>(ticket_.times.endtime))};
  }

 private:
  void check(krb5_error_code code) const {
    if (code == 0) return;
    const char* message = krb5_get_error_message(context_, code);
    const std::string reason = message;
    krb5_free_error_message(context_, message);
    throw std::runtime_error(fmt::format(
        "no Kerberos ticket for {} ({}); check sasl.kerberos.principal, {}, and the realm's KDC in krb5.conf",
        login_.principal, reason, login_.keytab.empty() ? "sasl.password" : "sasl.kerberos.keytab"));
  }

  const KerberosLogin& login_;
  krb5_context context_ = nullptr;
  krb5_principal principal_ = nullptr;
  krb5_keytab keytab_ = nullptr;
  krb5_ccache fresh_ = nullptr;
  krb5_ccache cache_ = nullptr;
  krb5_creds ticket_{};
};

}  // namespace

// NOLINTBEGIN(concurrency-mt-unsafe): there is one thread.
void enter(const KerberosEnvironment& environment) {
  if (!environment.config_file.empty()) setenv("KRB5_CONFIG", environment.config_file.c_str(), 1);
  if (environment.has_own_cache) setenv("KRB5CCNAME", own_cache, 1);
}
// NOLINTEND(concurrency-mt-unsafe)

Credential renew_ticket(const KerberosLogin& login) { return Kinit(login).run(); }

}  // namespace tidemark::auth
