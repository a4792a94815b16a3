#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/stack.sh
source "$(dirname "$0")/stack.sh"

warm_up_seconds=20
seconds=120

cpu_ticks() { awk '{ print $14 + $15 }' "/proc/${pids[$1]}/stat"; }

# The exporter's cost on the demo, beside the broker's and Prometheus's in the same two minutes.
bench_cost() {
  start_stack
  step "Measuring for $seconds s, after $warm_up_seconds s of warming up"
  sleep "$warm_up_seconds"
  local -A before
  for name in tidemark prometheus kafka; do before[$name]=$(cpu_ticks "$name"); done
  sleep "$seconds"
  require_running

  printf '%-12s %12s %14s\n' '' '% of a core' 'peak RSS, MB'
  for name in tidemark prometheus kafka; do
    LC_ALL=C awk -v name="$name" -v ticks=$(($(cpu_ticks "$name") - before[$name])) -v span=$((seconds * $(getconf CLK_TCK))) \
      '/^VmHWM/ { printf "%-12s %12.2f %14.1f\n", name, 100 * ticks / span, $2 * 1024 / 1e6 }' "/proc/${pids[$name]}/status"
  done
}

bench_time_lag() {
  configure "${tool_packages[@]}" kcat openssl
  fetch_kafka
  compile time-lag-bench
  step "Measuring lag in seconds against real timestamps, which takes about four minutes"
  "$build/time-lag-bench"
}

bench_plugin() {
  configure "${tool_packages[@]}" kcat python3-pip
  fetch_kafka
  fetch librdkafka download_librdkafka
  compile plugin-bench
  step "Measuring a producer with and without the plugin, which takes about three minutes"
  LD_LIBRARY_PATH=$tools/librdkafka "$build/plugin-bench"
}

case ${1:-} in
"")
  "$root/scripts/bench-large.sh" large
  "$root/scripts/bench-large.sh" growth
  bench_time_lag
  bench_cost
  bench_plugin
  ;;
cost) bench_cost ;;
large | growth) exec "$root/scripts/bench-large.sh" "$@" ;;
plugin) bench_plugin ;;
time-lag) bench_time_lag ;;
*) fail "the benchmarks are large, growth, time-lag, cost and plugin" ;;
esac
