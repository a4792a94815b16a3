// The things that go wrong with a cluster. Each returns once its cause is removed.
#pragma once

#include <functional>
#include <random>

#include "soak/cluster.hpp"
#include "soak/watch.hpp"

namespace tidemark::soak {

struct Scene {
  Cluster& cluster;
  test::Exporter& exporter;
  Watch& watch;
  std::mt19937 random;
};

struct Fault {
  std::string name;
  std::function<void(Scene&)> play;
};

std::vector<Fault> all_faults();

}  // namespace tidemark::soak
