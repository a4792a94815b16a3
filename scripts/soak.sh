#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

minutes=${1:-60}
seed=${2:-$RANDOM}
[[ $# -le 2 && $minutes =~ ^[0-9]{1,5}$ && $seed =~ ^[0-9]{1,9}$ ]] || fail "soak takes whole minutes, and then a seed"
SOAK_MINUTES=$minutes SOAK_SEED=$seed exec "$root/scripts/test.sh" faults
