# shellcheck shell=bash
# shellcheck disable=SC2154 # stack.sh, which is sourced first, sets run_dir
# Makes the workload go wrong, and shows the alert and its recovery as a webhook receives them.

declare -A alert_of=(
  [lag]=KafkaHighConsumerLag [delay]=KafkaLagToleranceExceeded [errors]=KafkaHighErrorRate [drop]=KafkaLowThroughput
)
declare -A story_of=(
  [lag]="The analytics service stops reading task.updated"
  [delay]="The main consumer, which tolerates 1 s, falls 3 s behind on task.created"
  [errors]="The producer stamps every tenth task.created event a day ahead, which Kafka rejects"
  [drop]="The producer stops sending task.completed"
)
lines_shown=0

has_series() { [[ -n $(query "$1") ]]; }

webhook_got() { tail -n "+$((lines_shown + 1))" "$run_dir/webhook.log" | grep "^$1"; }

# Shows whatever else has arrived too.
show_webhook() {
  wait_for "$1" webhook_got "$1"
  local news
  mapfile -t -s "$lines_shown" news <"$run_dir/webhook.log"
  printf '    %s\n' "${news[@]}"
  lines_shown=$((lines_shown + ${#news[@]}))
}

play_scenario() {
  if [[ $1 == drop ]]; then
    step "Learning the topics' usual rates, which takes 90 s in place of 45 minutes"
    wait_for "a baseline" has_series 'topic:kafka_topic_messages_in_per_sec:baseline{topic="task.completed"}'
  fi
  step "${story_of[$1]}"
  echo "$1" >"$run_dir/trouble"
  show_webhook "FIRING ${alert_of[$1]}"
  step "The fault is put right"
  echo none >"$run_dir/trouble"
  show_webhook "RESOLVED ${alert_of[$1]}"
}

play_scenarios() {
  local scenario
  for scenario; do
    [[ $scenario =~ ^(lag|delay|errors|drop)$ ]] || fail "the demo's scenarios are lag, delay, errors and drop"
  done
  # shellcheck disable=SC2034 # stack.sh reads it
  speed_up=30
  start_stack
  addresses
  echo "The durations are shortened: the rules' and the lag floor's to a thirtieth, so that five minutes take 10 s, and the rate window to 10 s."
  wait_for "the workload's first commits" has_series 'kafka_consumergroup_backlog_records{topic="task.updated"}'
  for scenario; do play_scenario "$scenario"; done
  echo "That was all, after $SECONDS s. Everything still runs; Ctrl-C stops it."
  while require_running; do rest; done
}
