// Each bootstrap server step by step, and then each address that the brokers advertise.
#include <fmt/core.h>

#include "app/checklist.hpp"
#include "collect/named_topics.hpp"
#include "model/text.hpp"

namespace tidemark::app {
namespace {

struct Stage {
  std::string_view step;
  std::string_view error;
  std::string detail;
};

std::vector<Stage> stages_of(const auth::Security& security, const model::Address& address) {
  std::string login = "none is used";
  if (const auto& sasl = security.sasl)
    login = sasl->username.empty()
                ? sasl->mechanism
                : fmt::format("{} as {}", sasl->mechanism, model::named("user", sasl->username));
  return {{"name look-up", model::cause::name_lookup, address.host},
          {"TCP", model::cause::connection, to_string(address)},
          {"TLS", model::cause::tls, security.tls ? "the handshake succeeds" : "none is used"},
          {"login", model::cause::login, login}};
}

std::optional<model::Layout> check_bootstrap(const collect::Options& cluster, const model::Address& address,
                                             Checklist& list) {
  broker::Options connection = cluster.for_pool();
  connection.bootstrap = {address};
  broker::Pool pool(connection, [](model::ApiKey) {}, {});
  model::Faults faults;
  const auto told = collect::read_named_topics(pool, {}, faults);
  const std::vector<Stage> stages = stages_of(cluster.security, address);
  if (told) {
    for (const Stage& stage : stages) Checklist::pass(stage.step, stage.detail);
    return told->layout;
  }
  const model::Failure& failure = faults.front().failure;
  const auto failed = std::ranges::find(stages, failure.error, &Stage::error);
  // Any other error comes after connecting, and may be TLS's or the login's.
  for (const Stage& stage : std::span(stages.begin(), failed != stages.end() ? failed : stages.begin() + 2))
    Checklist::pass(stage.step, stage.detail);
  list.fail(failed != stages.end() ? failed->step : "protocol", failure.message);
  return std::nullopt;
}

void check_advertised(const collect::Options& cluster, const model::Layout& layout, Checklist& list) {
  broker::Options connection = cluster.for_pool();
  connection.bootstrap.clear();
  broker::Pool pool(connection, [](model::ApiKey) {}, {});
  pool.set_brokers(layout.brokers);
  std::vector<broker::Call> calls;
  calls.reserve(layout.brokers.size());
  for (const model::Broker& broker : layout.brokers) calls.push_back({broker.id, wire::metadata_request({})});
  const std::vector<broker::Answer> answers = pool.exchange(std::move(calls));
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const std::string step = fmt::format("broker {}", number(layout.brokers[i].id));
    if (answers[i]) {
      Checklist::pass(step, "answers at its advertised address, " + to_string(layout.brokers[i].address));
    } else {
      list.fail(step, answers[i].failure().message);
    }
  }
}

}  // namespace

bool check_connections(const collect::Options& cluster, Checklist& list) {
  std::optional<model::Layout> layout;
  for (const model::Address& address : cluster.bootstrap) {
    auto told = check_bootstrap(cluster, address, list);
    if (told && layout && told->cluster_id != layout->cluster_id)
      list.fail(
          "cluster",
          to_string(address) +
              " belongs to another cluster than the servers before it; watch several with [[clusters]]");
    if (!layout) layout = std::move(told);
  }
  if (layout) check_advertised(cluster, *layout, list);
  return layout.has_value();
}

}  // namespace tidemark::app
