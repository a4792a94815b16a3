#include "auth/sasl.hpp"

#include <fmt/core.h>
#include <sasl/sasl.h>

#include <array>
#include <cstring>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "auth/provider.hpp"

namespace tidemark::auth {
namespace {

void start_cyrus() {
  static const int status = sasl_client_init(nullptr);
  if (status != SASL_OK) {
    throw std::invalid_argument(
        fmt::format("cannot start Cyrus SASL: {}", sasl_errstring(status, nullptr, nullptr)));
  }
}

// Cyrus stores every callback as int (*)(), and calls it by the signature that its id implies.
template <class Function>
sasl_callback_t callback(unsigned long id, Function* function, void* context) {
  return {id, reinterpret_cast<int (*)()>(reinterpret_cast<void (*)()>(function)), context};
}

int give_username(void* username, int /*id*/, const char** result, unsigned* length) {
  const auto& text = *static_cast<const std::string*>(username);
  *result = text.c_str();
  if (length != nullptr) *length = static_cast<unsigned>(text.size());
  return SASL_OK;
}

int give_sasl_password(sasl_conn_t* /*connection*/, void* secret, int /*id*/, sasl_secret_t** result) {
  *result = static_cast<sasl_secret_t*>(secret);
  return SASL_OK;
}

// Without this, Cyrus writes to syslog.
int drop_log_line(void* /*context*/, int /*level*/, const char* /*message*/) { return SASL_OK; }

}  // namespace

void require_sasl_mechanism(const std::string& mechanism) {
  start_cyrus();
  for (const char** name = sasl_global_listmech(); name != nullptr && *name != nullptr; ++name) {
    if (mechanism == *name) return;
  }
  throw std::invalid_argument(
      fmt::format("sasl.mechanism: Cyrus SASL has no module for {}; install it ({} on Debian)", mechanism,
                  mechanism == "GSSAPI" ? "libsasl2-modules-gssapi-mit" : "libsasl2-modules"));
}

std::string note_refusal(const SaslOptions& options) {
  if (options.provider) options.provider->doubt();
  if (options.mechanism == "OAUTHBEARER") {
    return "the token was refused; check its audience, issuer and scope against the broker's settings, or on "
           "MSK that "
           "its role may kafka-cluster:Connect";
  }
  if (options.mechanism == "GSSAPI")
    return "the Kerberos ticket was refused; check sasl.kerberos.service.name, the broker's keytab and both "
           "clocks";
  return "the credentials were refused; check sasl.username and sasl.password, and that the user has them "
         "for this "
         "sasl.mechanism";
}

struct SaslLogin::State {
  SaslOptions options;
  std::string host;
  std::string act_as;
  // A sasl_secret_t, which ends in an array of any length.
  std::vector<unsigned long> secret;
  std::array<sasl_callback_t, 5> callbacks{};
  sasl_conn_t* connection = nullptr;
};

SaslLogin::SaslLogin(SaslOptions options, std::string host)
    : state_(std::make_unique<State>(State{std::move(options), std::move(host)})) {
  start_cyrus();
  const std::string& password = state_->options.password;
  state_->secret.resize(((sizeof(sasl_secret_t) + password.size()) / sizeof(unsigned long)) + 1);
  state_->secret[0] = password.size();
  std::memcpy(&state_->secret[1], password.data(), password.size());
  state_->callbacks = {
      callback(SASL_CB_AUTHNAME, give_username, &state_->options.username),
      callback(SASL_CB_USER, give_username, &state_->act_as),
      callback(SASL_CB_PASS, give_sasl_password, state_->secret.data()),
      callback(SASL_CB_LOG, drop_log_line, nullptr),
      sasl_callback_t{SASL_CB_LIST_END, nullptr, nullptr},
  };
}

SaslLogin::~SaslLogin() { sasl_dispose(&state_->connection); }

SaslStep SaslLogin::step(const std::optional<std::string>& challenge) {
  const SaslOptions& options = state_->options;
  Credential credential;
  try {
    if (options.provider && !challenge) credential = options.provider->get();
  } catch (const std::runtime_error& error) {
    return {.error = error.what()};
  }
  return options.mechanism == "OAUTHBEARER" ? bearer_step(challenge, credential.token)
                                            : cyrus_step(challenge);
}

// RFC 7628. The broker answers a good token with nothing.
SaslStep SaslLogin::bearer_step(const std::optional<std::string>& challenge, const std::string& token) const {
  if (challenge) return {.error = challenge->empty() ? "" : note_refusal(state_->options), .finished = true};
  std::string response = fmt::format("n,,\1auth=Bearer {}\1", token);
  for (const auto& [name, value] : state_->options.extensions)
    response += fmt::format("{}={}\1", name, value);
  return {.response = response + '\1'};
}

SaslStep SaslLogin::cyrus_step(const std::optional<std::string>& challenge) {
  // Cyrus's own locks do nothing unless its host supplies them. Kerberos waits for its KDC in here, which
  // must not hold up the logins to another cluster.
  static std::mutex kerberos;
  static std::mutex others;
  const std::scoped_lock lock(state_->options.mechanism == "GSSAPI" ? kerberos : others);

  const char* response = nullptr;
  unsigned length = 0;
  int status = SASL_OK;
  if (challenge) {
    status = sasl_client_step(state_->connection, challenge->data(), static_cast<unsigned>(challenge->size()),
                              nullptr, &response, &length);
  } else {
    status = sasl_client_new(state_->options.service.c_str(), state_->host.c_str(), nullptr, nullptr,
                             state_->callbacks.data(), 0, &state_->connection);
    if (status == SASL_OK) {
      status = sasl_client_start(state_->connection, state_->options.mechanism.c_str(), nullptr, &response,
                                 &length, nullptr);
    }
  }
  if (status != SASL_OK && status != SASL_CONTINUE) {
    if (state_->options.mechanism != "GSSAPI" || state_->connection == nullptr)
      return {.error = fmt::format("{}; check that this is the right broker",
                                   sasl_errstring(status, nullptr, nullptr))};
    return {.error = fmt::format(
                "no Kerberos ticket for the service {}/{} ({}); check sasl.kerberos.service.name, that "
                "the KDC knows the broker by this host name, and that there is a keytab or a ticket",
                state_->options.service, state_->host, sasl_errdetail(state_->connection))};
  }

  SaslStep step{.finished = status == SASL_OK};
  // Kafka closes the connection on an empty message after the login.
  if (!step.finished || length > 0) step.response = length > 0 ? std::string(response, length) : "";
  return step;
}

}  // namespace tidemark::auth
