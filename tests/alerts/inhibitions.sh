#!/usr/bin/env bash
# Sends pairs of alerts to a real Alertmanager that runs alerts/alertmanager.yml, and checks which it mutes.
set -euo pipefail
# shellcheck source=scripts/stack.sh
source "$(dirname "$0")/../../scripts/stack.sh"

run_dir=$(mktemp -d -t tidemark-inhibitions.XXXXXX)
trap stop_stack EXIT
start alertmanager "$tools/prometheus/usr/bin/prometheus-alertmanager" --config.file="$root/alerts/alertmanager.yml" \
  --storage.path="$run_dir/data" --web.listen-address=127.0.0.1:0 --cluster.listen-address=
wait_for Alertmanager grep 'msg="Listening on"' "$run_dir/alertmanager.log"
address=$(sed -n 's/.*msg="Listening on" address=//p' "$run_dir/alertmanager.log")

amtool() {
  no_proxy='*' "$tools/prometheus/usr/bin/amtool" --alertmanager.url="http://$address" --no-version-check "$@"
}

# The labels that the rules give each alert, apart from its cluster.
group="consumergroup=g topic=t"
declare -A labels_of=(
  [TidemarkKafkaUnreachable]="severity=critical"
  [KafkaPartitionsOffline]="severity=critical topic=t"
  [KafkaPartitionsUnderMinIsr]="severity=critical topic=t"
  [KafkaLowThroughput]="severity=warning topic=t"
  [KafkaProducerStalled]="severity=critical application=a client_id=c"
  [KafkaHighErrorRate]="severity=critical application=a client_id=c topic=t"
  [KafkaConsumerStalled]="severity=critical $group"
  [KafkaHighConsumerLag]="severity=critical $group"
  [KafkaLagToleranceExceeded]="severity=critical $group"
  [KafkaRecordsLost]="severity=critical $group"
  [KafkaUnreadRecordsNearRetention]="severity=warning $group"
  [KafkaRebalanceStorm]="severity=warning consumergroup=g"
  [KafkaProbeFailing]="severity=critical broker=1"
  [KafkaTopicMissing]="severity=warning topic=t setting=exists"
  [KafkaTopicDrift]="severity=warning topic=t setting=partitions"
  [KafkaNoProducerReporting]="severity=info topic=t"
)

# send CASE ROLE ALERT[,LABEL=VALUE]: each case has a cluster of its own, unless the label says otherwise.
send() {
  local name=${3%%,*} pair labels=()
  grep -qx " *- alert: $name" "$root"/alerts/*.rules.yml || fail "no rule is named $name"
  local -A values=([kafka_cluster]=$1 [case]=$1 [role]=$2)
  for pair in ${labels_of[$name]} ${3#"$name"}; do
    pair=${pair#,}
    values[${pair%=*}]=${pair#*=}
  done
  for pair in "${!values[@]}"; do [[ -z ${values[$pair]} ]] || labels+=("$pair=${values[$pair]}"); done
  amtool alert add "alertname=$name" "${labels[@]}" --end=2100-01-01T00:00:00Z
}

# Prints the role of each muted alert of a case.
muted_in() { amtool alert query --inhibited --output=extended "case=$1" | sed -nE 's/.*role="(\w+)".*/\1/p'; }
has_muted() { [[ -n $(muted_in "$1") ]]; }

# Alertmanager takes in causes in the order of their arrival, so once this one works, all before it do.
catch_up() {
  send "$1" cause KafkaPartitionsOffline
  send "$1" symptom KafkaPartitionsUnderMinIsr
  wait_for "an inhibition" has_muted "$1"
}

cases=(
  "TidemarkKafkaUnreachable mutes KafkaProducerStalled"
  "TidemarkKafkaUnreachable mutes KafkaHighErrorRate"
  "TidemarkKafkaUnreachable spares KafkaProducerStalled,kafka_cluster=other"
  "TidemarkKafkaUnreachable,kafka_cluster= spares KafkaProducerStalled,kafka_cluster="
  "KafkaPartitionsOffline mutes KafkaPartitionsUnderMinIsr"
  "KafkaPartitionsOffline mutes KafkaHighErrorRate"
  "KafkaPartitionsOffline mutes KafkaLowThroughput"
  "KafkaPartitionsOffline mutes KafkaConsumerStalled"
  "KafkaPartitionsOffline mutes KafkaHighConsumerLag"
  "KafkaPartitionsOffline mutes KafkaLagToleranceExceeded"
  "KafkaPartitionsOffline spares KafkaPartitionsUnderMinIsr,topic=other"
  "KafkaPartitionsOffline spares KafkaConsumerStalled,topic=other"
  "KafkaPartitionsOffline spares KafkaConsumerStalled,kafka_cluster=other"
  "KafkaPartitionsOffline spares KafkaProducerStalled"
  "KafkaPartitionsOffline spares KafkaRecordsLost"
  "KafkaPartitionsUnderMinIsr mutes KafkaHighErrorRate"
  "KafkaPartitionsUnderMinIsr mutes KafkaLowThroughput"
  "KafkaPartitionsUnderMinIsr spares KafkaHighErrorRate,topic=other"
  "KafkaPartitionsUnderMinIsr spares KafkaHighConsumerLag"
  "KafkaProducerStalled mutes KafkaHighErrorRate"
  "KafkaProducerStalled spares KafkaHighErrorRate,client_id=other"
  "KafkaConsumerStalled mutes KafkaHighConsumerLag,team=todo"
  "KafkaConsumerStalled mutes KafkaLagToleranceExceeded"
  "KafkaConsumerStalled spares KafkaHighConsumerLag,consumergroup=other"
  "KafkaConsumerStalled spares KafkaHighConsumerLag,topic=other"
  "KafkaConsumerStalled spares KafkaUnreadRecordsNearRetention"
  "KafkaHighConsumerLag mutes KafkaLagToleranceExceeded"
  "KafkaHighConsumerLag spares KafkaLagToleranceExceeded,consumergroup=other"
  "KafkaHighConsumerLag,severity=warning spares KafkaLagToleranceExceeded"
  "KafkaRebalanceStorm spares KafkaConsumerStalled"
  "KafkaRecordsLost mutes KafkaUnreadRecordsNearRetention"
  "KafkaRecordsLost spares KafkaUnreadRecordsNearRetention,topic=other"
  "TidemarkKafkaUnreachable mutes KafkaProbeFailing"
  "KafkaPartitionsOffline,topic=tidemark-probe mutes KafkaProbeFailing"
  "KafkaPartitionsUnderMinIsr,topic=tidemark-probe mutes KafkaProbeFailing"
  "KafkaPartitionsUnderMinIsr,topic=tidemark-probe spares KafkaProbeFailing,kafka_cluster=other"
  "KafkaPartitionsUnderMinIsr spares KafkaProbeFailing"
  "KafkaTopicMissing mutes KafkaTopicDrift"
  "KafkaTopicMissing mutes KafkaLowThroughput"
  "KafkaTopicMissing mutes KafkaNoProducerReporting"
  "KafkaTopicMissing spares KafkaTopicDrift,topic=other"
  "KafkaTopicMissing spares KafkaHighErrorRate"
)

catch_up first
for number in "${!cases[@]}"; do
  read -r cause _ symptom <<<"${cases[number]}"
  send "case$number" cause "$cause"
  send "case$number" symptom "$symptom"
done
catch_up last

failures=0
for number in "${!cases[@]}"; do
  expected=
  [[ ${cases[number]} == *" spares "* ]] || expected=symptom
  muted=$(muted_in "case$number")
  if [[ $muted == "$expected" ]]; then
    echo "ok ${cases[number]}"
  else
    echo "FAILED ${cases[number]}; muted: ${muted:-nothing}"
    failures=$((failures + 1))
  fi
done
((failures == 0)) || fail "$failures of the inhibitions are wrong"
