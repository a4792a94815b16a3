# shellcheck shell=bash
# The demo's processes, on loopback. They stop, and their data goes, when the calling script exits.

# shellcheck source=scripts/tools.sh
source "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

declare -A pids=()
# Above 1, the rules' durations are divided by this, and their alerts go through Alertmanager to a webhook.
speed_up=1

is_listening() { (: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

# The usual port if nothing has it, or else the first free one at steps of 10, which keeps them apart.
free_port() {
  local port=$1
  while is_listening "$port"; do ((port += 10)); done
  echo "$port"
}

# In a session of its own, so that Ctrl-C reaches this script alone and the order of stopping is ours.
start() {
  setsid "${@:2}" >"$run_dir/$1.log" 2>&1 </dev/null &
  pids[$1]=$!
}

require_running() {
  local name
  for name in "${!pids[@]}"; do
    kill -0 "${pids[$name]}" 2>/dev/null || fail "$name has stopped:"$'\n'"$(tail -n 20 "$run_dir/$name.log")"
  done
}

wait_for() {
  local deadline=$((SECONDS + 180))
  until "${@:2}" >/dev/null 2>&1; do
    require_running
    ((SECONDS < deadline)) || fail "$1 did not come within three minutes:"$'\n'"$(tail -n 5 "$run_dir"/*.log)"
    sleep 0.3
  done
}

stop_stack() {
  trap '' INT TERM HUP PIPE
  set +e
  step "Stopping"
  # Their data is about to be deleted, so there is nothing to shut down gracefully for.
  local pid
  for pid in "${pids[@]}"; do
    kill -KILL -- "-$pid" "$pid"
    wait "$pid"
  done 2>/dev/null
  rm -rf "$run_dir"
}

start_kafka() {
  local port controller_port
  port=$(free_port 9092)
  controller_port=$(free_port 9093)
  kafka=127.0.0.1:$port
  step "Starting Kafka on $kafka"
  cat >"$run_dir/broker.properties" <<PROPERTIES
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:$controller_port
listeners=PLAINTEXT://$kafka,CONTROLLER://127.0.0.1:$controller_port
PROPERTIES
  start kafka "$root/scripts/kafka.sh" broker "$run_dir"
  wait_for Kafka is_listening "$port"
}

start_workload_and_exporter() {
  exporter=127.0.0.1:$(free_port 9308)
  reports=127.0.0.1:$(free_port 9309)
  step "Creating the declared topics"
  "$build/tidemark" topics apply --yes --config.file="$root/examples/todo-app.toml" --kafka.server="$kafka" \
    --collect.timeout=60s | grep -v '^create ' >&2
  step "Starting the reference workload"
  start workload env "TIDEMARK_URL=http://$reports" TIDEMARK_APPLICATION=todo-app TIDEMARK_TOKEN= \
    "TIDEMARK_TROUBLE_FILE=$run_dir/trouble" \
    "$build/tidemark-workload" "bootstrap.servers=$kafka" "plugin.library.paths=$build/tidemark-plugin.so"
  wait_for "the workload" grep -q 'is running' "$run_dir/workload.log"
  step "Starting Tidemark"
  local pace=()
  ((speed_up == 1)) || pace=(--collect.interval=1s --collect.rate-window=10s --lag.floor-window=20s)
  start tidemark "$build/tidemark" --config.file="$root/examples/todo-app.toml" --kafka.server="$kafka" \
    --web.listen-address="$exporter" --clients.listen-address="$reports" "${pace[@]}"
  wait_for Tidemark curl --noproxy '*' -fs "http://$exporter/-/ready"
}

start_alertmanager() {
  local webhook_port
  webhook_port=$(free_port 9095)
  alertmanager=127.0.0.1:$(free_port 9094)
  step "Starting Alertmanager, and a webhook for it"
  start webhook "$build/webhook" "$webhook_port"
  cat >"$run_dir/alertmanager.yml" <<YAML
route: {receiver: webhook, group_by: ["..."], group_wait: 0s, group_interval: 1s}
receivers:
  - name: webhook
    webhook_configs: [{url: "http://127.0.0.1:$webhook_port/alerts", send_resolved: true}]
$(sed -n '/^inhibit_rules:/,$p' "$root/alerts/alertmanager.yml")
YAML
  start alertmanager "$tools/prometheus/usr/bin/prometheus-alertmanager" --config.file="$run_dir/alertmanager.yml" \
    --storage.path="$run_dir/alertmanager" --web.listen-address="$alertmanager" --cluster.listen-address=
  wait_for Alertmanager curl --noproxy '*' -fs "http://$alertmanager/-/ready"
}

# The shipped rules, with nothing changed but each range, offset, `for` and `keep_firing_for`.
copy_rules() {
  cp "$root"/alerts/*.rules.yml "$run_dir"
  ((speed_up == 1)) || SPEED_UP=$speed_up perl -pi -e '
    my %seconds = (m => 60, h => 3600, d => 86400);
    s/(?:[\[:]|for: |offset )\K(\d+)([mhd])\b/$1 * $seconds{$2} \/ $ENV{SPEED_UP} . "s"/ge' "$run_dir"/*.rules.yml
}

start_prometheus() {
  prometheus=127.0.0.1:$(free_port 9090)
  step "Starting Prometheus"
  copy_rules
  local interval=$((speed_up == 1 ? 5 : 1))s
  cat >"$run_dir/prometheus.yml" <<YAML
global: {scrape_interval: $interval, evaluation_interval: $interval}
rule_files: ["*.rules.yml"]
alerting: {alertmanagers: [{static_configs: [{targets: [${alertmanager:-}]}]}]}
scrape_configs:
  - job_name: tidemark
    static_configs: [{targets: ["$exporter"]}]
YAML
  start prometheus "$tools/prometheus/usr/bin/prometheus" --config.file="$run_dir/prometheus.yml" \
    --storage.tsdb.path="$run_dir/prometheus" --web.listen-address="$prometheus" \
    --web.local-assets="$tools/prometheus/usr/share/prometheus/web"
  wait_for Prometheus curl --noproxy '*' -fs "http://$prometheus/-/ready"
}

start_stack() {
  configure "${tool_packages[@]}"
  fetch_kafka
  fetch prometheus download_prometheus
  ((speed_up == 1)) || install_alertmanager_templates
  compile tidemark tidemark-plugin tidemark-workload webhook

  run_dir=$(mktemp -d -t tidemark-demo.XXXXXX)
  trap stop_stack EXIT
  trap 'exit 0' INT TERM HUP PIPE
  start_kafka
  start_workload_and_exporter
  ((speed_up == 1)) || start_alertmanager
  start_prometheus
}

# Prints a line for each series: its label values, a tab, and its value.
query() {
  "$tools/prometheus/usr/bin/promtool" query instant "http://$prometheus" "$1" |
    sed -E '/^$/d; s/[a-z_]+="([^"]*)"/\1/g; s/^[a-z_]*\{(.*)\} => ([^ ]+) .*/\1\t\2/' | sort
}

addresses() {
  cat <<TEXT

  Status      http://$exporter/
  Metrics     http://$exporter/metrics
  Prometheus  http://$prometheus/classic/graph
  Alerts      http://$prometheus/classic/alerts
  Kafka       $kafka

TEXT
}

# In the background, so that a signal is handled at once.
rest() {
  sleep 5 &
  wait $!
}
