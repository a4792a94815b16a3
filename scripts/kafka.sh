#!/usr/bin/env bash
# Runs Apache Kafka in the foreground.
#   kafka.sh broker DIR [FORMAT_FLAGS...]   the broker that DIR/broker.properties describes, with its data in DIR
#   kafka.sh tool CLASS ARGS...             one of Kafka's tools
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

java=(java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xmx768m -cp "$tools/kafka/*")

case $1 in
broker)
  dir=$2
  cat "$root/scripts/kafka.properties" "$dir/broker.properties" - >"$dir/server.properties" <<<"log.dirs=$dir/data"
  if [[ ! -d $dir/data ]]; then
    "${java[@]}" kafka.tools.StorageTool format -t tidemark-local-clusteQ -c "$dir/server.properties" "${@:3}"
  fi
  exec "${java[@]}" -Dlog4j2.level=WARN "-Djava.io.tmpdir=$dir" kafka.Kafka "$dir/server.properties"
  ;;
tool) exec "${java[@]}" -Dlog4j2.level=OFF "${@:2}" ;;
*) fail "kafka.sh takes broker or tool" ;;
esac
