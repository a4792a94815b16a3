#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"
# shellcheck source=scripts/deploy-tools.sh
source "$(dirname "$0")/deploy-tools.sh"
# shellcheck source=scripts/hosts.sh
source "$(dirname "$0")/hosts.sh"
# shellcheck source=scripts/background.sh
source "$(dirname "$0")/background.sh"
# shellcheck source=scripts/sanitizers.sh
source "$(dirname "$0")/sanitizers.sh"
# shellcheck source=scripts/fuzzing.sh
source "$(dirname "$0")/fuzzing.sh"

passed=0

# It returns failures itself, as `set -e` is off for a caller that takes its status.
run_gtest() {
  compile "$1-tests" || return
  "$build/$1-tests" "${@:2}" | tee "$build/$1-tests.log" || return
  passed=$((passed + $(awk '/^\[  PASSED  \]/ { sum += $4 } END { print sum + 0 }' "$build/$1-tests.log")))
}

test_unit() { run_gtest unit "$@"; }

test_e2e() {
  fetch_kafka
  fetch_old_kafkas
  fetch prometheus download_prometheus
  install_alertmanager_templates
  fetch librdkafka download_librdkafka
  install_packages chromium chromium-driver libss2 libverto1 libverto-libev1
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

test_faults() {
  fetch_kafka
  fetch prometheus download_prometheus
  fetch librdkafka download_librdkafka
  run_gtest soak "$@"
}

prepare_sanitizers() {
  compile_sanitized asan tidemark fuzzer
  compile_sanitized tsan tidemark
}

test_sanitizers() {
  local core=(
    'Sources/Lag.*' 'Cluster.*' 'Faults.*' 'Web.*' 'Reports.*' 'Statistics.*' 'Reload.*' 'Page.*' 'LagCommand.*'
    'CheckCommand.*' Connecting.WorksWithScram256 'Probe.TwoReplicas*'
  )
  # The first bounds the exporter's memory, which a sanitizer multiplies. The next two are too slow under TSan.
  # The rest spend their time waiting for a browser, Kafka's tools or a broker's restart.
  local left_out=(
    'Reports.UnfinishedLargeOnes*' 'Reports.OneOver32Megabytes*' 'Sources/Lag.IsNeverNegative*/librdkafka'
    'Page.*Chromium*' 'CheckCommand.PrintsCommandsThatMend*' 'Faults.AStoppedBroker*'
  )
  local filter sanitizer
  filter=$(IFS=: && echo "${core[*]}-${left_out[*]}")
  fetch_kafka
  fetch prometheus download_prometheus
  fetch librdkafka download_librdkafka
  finish prepare_sanitizers
  for sanitizer in asan tsan; do
    step "Under $sanitizer"
    under_sanitizer "$sanitizer" run_gtest e2e "--gtest_filter=$filter" "$@"
  done
}

# In "all" it follows the sanitizers, so that nothing else is building in build/asan.
test_fuzz() {
  compile_sanitized asan fuzzer
  write_seeds
  rm -rf "$build/fuzz/brief"
  local target
  for target in "${fuzz_targets[@]}"; do
    fuzz "$target" "$build/fuzz/brief/$target" -seed=1 -runs=10000 -reload=0
    passed=$((passed + 1))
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

prepare_deploy() {
  fetch kubernetes download_kubernetes
  fetch crds generate_crds
  build_image
}

test_deploy() {
  fetch_kafka
  fetch prometheus download_prometheus
  finish prepare_deploy
  run_gtest deploy "$@"
}

suites=(unit alerts dashboards e2e)
case ${1:-} in
"") ;;
all) suites+=(old-kafka faults sanitizers fuzz deploy) ;;
unit | alerts | dashboards | e2e | old-kafka | faults | sanitizers | fuzz | deploy) suites=("$1") ;;
*) fail "the suites are unit, alerts, dashboards, e2e, old-kafka, faults, sanitizers, fuzz, deploy and all" ;;
esac

packages=("${tool_packages[@]}" default-jdk-headless kcat openssl python3-pip)
case ${1:-} in all | sanitizers | fuzz) packages+=("${sanitizer_packages[@]}") ;; esac
case ${1:-} in all | deploy) packages+=(bubblewrap buildah dpkg-dev file mmdebstrap systemd) ;; esac
configure "${packages[@]}"

if [[ ${1:-} == all ]]; then
  start_in_background prepare_sanitizers
  # The image is built as root, and sudo cannot ask for a password from the background.
  if ((EUID == 0)) || sudo -kn true 2>/dev/null; then start_in_background prepare_deploy; fi
fi
(($# == 0)) || shift

for suite in "${suites[@]}"; do
  step "Running the $suite tests"
  started=$SECONDS
  "test_$suite" "$@"
  step "The $suite tests took $((SECONDS - started)) s"
done
((passed > 0)) || fail "no test was run"
echo "$passed passed, 0 failed"
