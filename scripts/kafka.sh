#!/usr/bin/env bash
# Runs Apache Kafka in the foreground.
#   kafka.sh broker DIR [FORMAT_FLAGS...]   the broker that DIR/broker.properties describes, with its data in DIR
#   kafka.sh zookeeper DIR PORT             the ZooKeeper that an old broker comes with
#   kafka.sh tool CLASS ARGS...             one of Kafka's tools
# OLD_KAFKA chooses another version of the servers, and BROKER_CLASSES adds a directory to their class path.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

java=(java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xmx768m)
server=("${java[@]}" -cp "$tools/kafka${OLD_KAFKA:+-$OLD_KAFKA}/*${BROKER_CLASSES:+:$BROKER_CLASSES}"
  -Dlog4j2.level=WARN -Dorg.slf4j.simpleLogger.defaultLogLevel=warn "-Djava.io.tmpdir=$2")

case $1 in
broker)
  dir=$2
  cat "$root/scripts/kafka.properties" "$dir/broker.properties" - >"$dir/server.properties" <<<"log.dirs=$dir/data"
  if [[ ! -d $dir/data ]] && ! grep -q ^zookeeper.connect "$dir/broker.properties"; then
    "${server[@]}" kafka.tools.StorageTool format -t tidemark-local-clusteQ -c "$dir/server.properties" "${@:3}"
  fi
  exec "${server[@]}" kafka.Kafka "$dir/server.properties"
  ;;
zookeeper)
  printf '%s\n' "dataDir=$2/zookeeper" "clientPort=$3" clientPortAddress=127.0.0.1 admin.enableServer=false \
    >"$2/zookeeper.properties"
  exec "${server[@]}" -Dzookeeper.jmx.log4j.disable=true org.apache.zookeeper.server.ZooKeeperServerMain \
    "$2/zookeeper.properties"
  ;;
tool) exec "${java[@]}" -cp "$tools/kafka/*" -Dlog4j2.level=OFF "${@:2}" ;;
*) fail "kafka.sh takes broker, zookeeper or tool" ;;
esac
