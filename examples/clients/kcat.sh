#!/bin/sh
# Sends 1,000 records with kcat and reads them back. Arguments: PLUGIN BROKERS TOPIC GROUP [classic|consumer]
set -eu
plugin=$1 brokers=$2 topic=$3 group=$4
# Debian 12's librdkafka does not know the property.
if [ "${5:-classic}" = classic ]; then set --; else set -- -X "group.protocol=$5"; fi

seq 1000 | kcat -P -b "$brokers" -t "$topic" -X plugin.library.paths="$plugin"
kcat -G "$group" -b "$brokers" -c 1000 -X auto.offset.reset=earliest -X plugin.library.paths="$plugin" "$@" "$topic"
