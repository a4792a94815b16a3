#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/stack.sh
source "$(dirname "$0")/stack.sh"
# shellcheck source=scripts/scenarios.sh
source "$(dirname "$0")/scenarios.sh"

# The family, how its series are summed up to fit a screen, and the format of a value.
documented=(
  'kafka_producer_record_send_rate|sum by (topic)|%.0f/s'
  'kafka_producer_record_error_rate|sum by (topic)|%.0f/s'
  'kafka_producer_request_latency_avg|avg by (client_id)|%.2f ms'
  'kafka_consumer_records_consumed_rate|sum by (consumergroup)|%.0f/s'
  'kafka_consumer_lag|sum by (consumergroup)|%.0f'
  'kafka_consumer_commit_latency_avg|avg by (consumergroup)|%.2f ms'
  'kafka_topic_partitions|max by (topic)|%.0f'
  'kafka_topic_size_bytes|max by (topic)|%.0f'
  'kafka_topic_messages_in_per_sec|max by (topic)|%.0f/s'
)

# Fails unless Prometheus has all nine.
table() {
  local entry family summary format series
  for entry in "${documented[@]}"; do
    IFS='|' read -r family summary format <<<"$entry"
    series=$(query "$summary ($family)") && [[ -n $series ]] || return 1
    echo "$family"
    LC_ALL=C awk -F '\t' -v format="   %s $format" '{ printf format, $1, $2 } END { print "" }' <<<"$series"
  done
}

screen() {
  addresses
  cat <<TEXT
As Prometheus has them at $(date +%T); Ctrl-C stops everything.

$(table)
TEXT
}

watch_metrics() {
  step "Waiting for Prometheus to have all nine metrics"
  wait_for "all nine metrics" table
  local text
  while true; do
    require_running
    text=$(screen)
    # On a terminal, the screen is redrawn in place.
    if [[ -t 1 ]]; then printf '\033[H\033[2J'; fi
    echo "$text"
    rest
  done
}

if (($# == 0)); then
  start_stack
  watch_metrics
else
  play_scenarios "$@"
fi
