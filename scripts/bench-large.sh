#!/usr/bin/env bash
# bench-large.sh large|growth [OPTIONS]: installs what a benchmark in tests/bench/large needs, and runs it.
set -euo pipefail
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"

# Unpacked, because installing it would also start a system service.
download_burrow() (
  cd "$1" || exit
  apt-cache show burrow >/dev/null 2>&1 || as_root apt-get update
  quietly apt-get download burrow
  dpkg-deb --extract burrow_*.deb .
  rm burrow_*.deb
)

configure "${tool_packages[@]}" python3-pip time
if [[ $1 == large ]]; then
  fetch_kafka
  # Burrow works only with the brokers of OLD_KAFKA=3.9.1.
  [[ -z ${OLD_KAFKA:-} ]] || fetch_old_kafkas
  fetch librdkafka download_librdkafka
  fetch burrow download_burrow
fi
[[ " $* " =~ \ (--tidemark[=\ ]|--help\ |-h\ ) ]] || compile tidemark
PYTHONPATH=$tools/librdkafka PYTHONDONTWRITEBYTECODE=1 exec python3 "$root/tests/bench/large/$1.py" "${@:2}"
