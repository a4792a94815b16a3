#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/sanitizers.sh
source "$(dirname "$0")/sanitizers.sh"
# shellcheck source=scripts/fuzzing.sh
source "$(dirname "$0")/fuzzing.sh"

seconds=${1:-60}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "fuzz takes the seconds for each target, and then targets' names"
configure "${sanitizer_packages[@]}"
compile_sanitized asan fuzzer
write_seeds
(($# < 2)) || fuzz_targets=("${@:2}")
for target in "${fuzz_targets[@]}"; do
  fuzz "$target" "$build/fuzz/corpus/$target" "-max_total_time=$seconds"
done
