#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"

suites=(unit e2e)
if (($#)); then
  [[ $1 == unit || $1 == e2e ]] || fail "the suites are unit and e2e"
  suites=("$1")
  shift
fi

configure "${tool_packages[@]}" kcat openssl python3-pip
if [[ ${suites[*]} == *e2e* ]]; then
  fetch kafka download_kafka
  fetch prometheus download_prometheus
  fetch librdkafka download_librdkafka
fi
compile "${suites[@]/%/-tests}"

passed=0
for suite in "${suites[@]}"; do
  step "Running the $suite tests"
  "$build/$suite-tests" "$@" | tee "$build/$suite-tests.log"
  passed=$((passed + $(sed -nE 's/^\[  PASSED  \] ([0-9]+) .*/\1/p' "$build/$suite-tests.log")))
done
((passed > 0)) || fail "no test was run"
echo "$passed passed, 0 failed"
