#include "model/totals.hpp"

namespace tidemark::model {

void add_clients(Totals& sum, const Totals& more,
                 const std::function<std::string(const std::string&)>& rename_cluster) {
  const auto renamed = [&](ClientName client) {
    client.cluster = rename_cluster(client.cluster);
    return client;
  };
  const auto renamed_key = [&](const CounterKey& key) {
    return CounterKey{key.measure, renamed(key.client), key.group, key.subject};
  };
  for (const auto& [key, counter] : more.counters) {
    const auto [entry, is_first] = sum.counters.try_emplace(renamed_key(key), counter);
    if (is_first) continue;
    Counter& both = entry->second;
    both = {both.total + counter.total, both.recent + counter.recent,
            both.per_second && counter.per_second ? std::optional(*both.per_second + *counter.per_second)
                                                  : std::nullopt};
  }
  for (const auto& [key, trips] : more.own_means) {
    RoundTrips& both = sum.own_means[renamed_key(key)];
    both = {both.count + trips.count, both.seconds + trips.seconds};
  }
  for (const auto& [client, records] : more.queued) sum.queued[renamed(client)] += records;
  for (const auto& [key, count] : more.instances) {
    const auto& [client, type, source] = key;
    sum.instances[{renamed(client), type, source}] += count;
  }
  for (const auto& [result, count] : more.reports) sum.reports[result] += count;
}

}  // namespace tidemark::model
