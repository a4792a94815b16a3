#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"
# shellcheck source=scripts/deploy-tools.sh
source "$(dirname "$0")/deploy-tools.sh"
# shellcheck source=scripts/hosts.sh
source "$(dirname "$0")/hosts.sh"

passed=0

run_gtest() {
  compile "$1-tests"
  "$build/$1-tests" "${@:2}" | tee "$build/$1-tests.log"
  passed=$((passed + $(sed -nE 's/^\[  PASSED  \] ([0-9]+) .*/\1/p' "$build/$1-tests.log")))
}

test_unit() { run_gtest unit "$@"; }

test_e2e() {
  fetch_kafka
  fetch_old_kafkas
  fetch prometheus download_prometheus
  install_alertmanager_templates
  fetch librdkafka download_librdkafka
  install_packages libss2 libverto1 libverto-libev1
  fetch kerberos download_kerberos
  fetch python download_python
  fetch_hosts
  run_gtest e2e "$@"
}

# What an older broker has of the end-to-end tests' subjects.
test_old-kafka() {
  local core='Sources/Lag.*:Cluster.*:TimeLag.*:*/GroupHealth.OfAClassicGroup/*:Groups.*:Connecting.WorksWith*:Rights.*'
  # Kafka 2.8 takes one group a request.
  local -A except=([2.8.2]='Cluster.AsksEachBroker*')
  fetch_kafka
  fetch_old_kafkas
  fetch prometheus download_prometheus
  fetch librdkafka download_librdkafka
  local version
  for version in "${old_kafka_versions[@]}"; do
    step "On Kafka $version"
    OLD_KAFKA=$version run_gtest e2e "--gtest_filter=$core-${except[$version]:-}" "$@"
  done
}

test_alerts() {
  fetch prometheus download_prometheus
  local promtool=$tools/prometheus/usr/bin/promtool
  "$promtool" check rules --lint-fatal "$root"/alerts/{,optional/}*.rules.yml
  printf '%s\0' "$root"/tests/alerts/*.test.yml | xargs -0 -P "$(nproc)" -n 1 "$promtool" test rules
  passed=$((passed + $(cat "$root"/tests/alerts/*.test.yml | grep -c '^  - name: ')))
  "$tools/prometheus/usr/bin/amtool" check-config "$root/alerts/alertmanager.yml"
  install_alertmanager_templates
  "$root/tests/alerts/inhibitions.sh" | tee "$build/inhibitions.log"
  passed=$((passed + $(grep -c '^ok ' "$build/inhibitions.log")))
}

test_dashboards() {
  install_node_modules
  local fresh=$build/dashboards/json file
  rm -rf "$fresh"
  mkdir -p "$fresh"
  generate_dashboards "$fresh"
  for file in "$fresh"/*.json; do
    diff -u "$root/dashboards/${file##*/}" "$file" || fail "dashboards/${file##*/} is out of date; run ./dev dashboards"
    passed=$((passed + 1))
  done
  NODE_PATH=$root/dashboards/src/node_modules node "$build/dashboards/check-schema.js" "$root/dashboards"
}

test_deploy() {
  install_packages bubblewrap buildah dpkg-dev file mmdebstrap systemd
  fetch_kafka
  fetch prometheus download_prometheus
  fetch kubernetes download_kubernetes
  fetch crds generate_crds
  build_image
  run_gtest deploy "$@"
}

suites=(unit alerts dashboards e2e)
case ${1:-} in
"") ;;
all) suites+=(old-kafka deploy) ;;
unit | alerts | dashboards | e2e | old-kafka | deploy) suites=("$1") ;;
*) fail "the suites are unit, alerts, dashboards, e2e, old-kafka, deploy and all" ;;
esac
(($# == 0)) || shift

configure "${tool_packages[@]}" default-jdk-headless kcat openssl python3-pip
for suite in "${suites[@]}"; do
  step "Running the $suite tests"
  "test_$suite" "$@"
done
((passed > 0)) || fail "no test was run"
echo "$passed passed, 0 failed"
