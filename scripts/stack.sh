# shellcheck shell=bash
# The demo's four processes, on loopback. They stop, and their data goes, when the calling script exits.

# shellcheck source=scripts/tools.sh
source "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

declare -A pids=()

is_listening() { (: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

# The usual port if nothing has it, or else the first free one at steps of 10, which keeps the four apart.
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
  local deadline=$((SECONDS + 120))
  until "${@:2}" >/dev/null 2>&1; do
    require_running
    ((SECONDS < deadline)) || fail "$1 did not come within two minutes"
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
  step "Starting the reference workload"
  start workload env "TIDEMARK_URL=http://$reports" TIDEMARK_APPLICATION=todo-app TIDEMARK_TOKEN= \
    "$build/tidemark-workload" "bootstrap.servers=$kafka" "plugin.library.paths=$build/tidemark-plugin.so"
  wait_for "the workload" grep -q 'is running' "$run_dir/workload.log"
  step "Starting Tidemark"
  start tidemark "$build/tidemark" --config.file="$root/examples/todo-app.toml" --kafka.server="$kafka" \
    --web.listen-address="$exporter" --clients.listen-address="$reports"
  wait_for Tidemark curl --noproxy '*' -fs "http://$exporter/-/ready"
}

start_prometheus() {
  prometheus=127.0.0.1:$(free_port 9090)
  step "Starting Prometheus"
  cat >"$run_dir/prometheus.yml" <<YAML
global:
  scrape_interval: 5s
scrape_configs:
  - job_name: tidemark
    static_configs:
      - targets: ["$exporter"]
YAML
  start prometheus "$tools/prometheus/usr/bin/prometheus" --config.file="$run_dir/prometheus.yml" \
    --storage.tsdb.path="$run_dir/prometheus" --web.listen-address="$prometheus" \
    --web.local-assets="$tools/prometheus/usr/share/prometheus/web"
  wait_for Prometheus curl --noproxy '*' -fs "http://$prometheus/-/ready"
}

start_stack() {
  configure "${tool_packages[@]}"
  fetch kafka download_kafka
  fetch prometheus download_prometheus
  compile tidemark tidemark-plugin tidemark-workload

  run_dir=$(mktemp -d -t tidemark-demo.XXXXXX)
  trap stop_stack EXIT
  trap 'exit 0' INT TERM HUP PIPE
  start_kafka
  start_workload_and_exporter
  start_prometheus
}

# Prints a line for each series: its label values, a tab, and its value.
query() {
  "$tools/prometheus/usr/bin/promtool" query instant "http://$prometheus" "$1" |
    sed -E '/^$/d; s/[a-z_]+="([^"]*)"/\1/g; s/^[a-z_]*\{(.*)\} => ([^ ]+) .*/\1\t\2/' | sort
}
