// Keeps the probe's topic as it should be, as far as that is allowed, and says what is wrong with it.
#pragma once

#include "collect/options.hpp"
#include "rdkafka/creating.hpp"
#include "wire/metadata.hpp"

namespace tidemark::collect {

class ProbeTopic {
 public:
  // They must outlive it.
  ProbeTopic(const Options& options, model::RequestObserver on_request)
      : options_(options), on_request_(std::move(on_request)) {}

  // Never waits: a change that it starts shows in later metadata.
  void tend(const wire::NamedTopics& told, model::Faults& faults);

 private:
  void change(const rdkafka::AdminCall& call, model::ApiKey api, model::Faults& faults);
  void take_outcome(const rdkafka::Event& event, model::ApiKey api);

  const Options& options_;
  model::RequestObserver on_request_;
  // They exist only while something is to be changed.
  std::optional<rdkafka::Admin> admin_;
  rdkafka::Queue under_way_;
  std::optional<model::Fault> refusal_;
  model::Instant next_attempt_;
  model::ProbeCoverage coverage_;
};

}  // namespace tidemark::collect
