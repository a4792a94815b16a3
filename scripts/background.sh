# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh, which is sourced first, sets the paths
# Runs a function at the lowest priority, in the time that tests spend waiting for Kafka.

declare -A background=()

# The function must not install packages or build in build/ itself, as the foreground does both.
start_in_background() {
  rm -f "$build/$1.done"
  # Job control gives it a process group, by which it can be ended with all that it has started.
  set -m
  (
    renice -n 19 -p "$BASHPID" >/dev/null
    "$1"
    touch "$build/$1.done"
  ) </dev/null >"$build/$1.log" 2>&1 &
  set +m
  background[$1]=$!
  trap end_background EXIT
}

# Waits for the function, or runs it now if it was not started.
finish() {
  local job=${background[$1]:-}
  if [[ -z $job ]]; then
    "$1"
    return
  fi
  # Bash forgets an ended job's status once another child gets its process id, which a long run can see.
  wait "$job" 2>/dev/null || true
  [[ -e $build/$1.done ]] || fail "$(<"$build/$1.log")"$'\n'"$1 failed"
}

end_background() {
  local job
  for job in $(jobs -pr); do kill -- "-$job" 2>/dev/null || true; done
  wait
}
