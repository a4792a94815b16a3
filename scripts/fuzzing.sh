# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh, which is sourced first, sets the paths
# Runs the targets of build/asan/fuzzer.

fuzzer=$build/asan/fuzzer

# Writes each target's seeds to build/fuzz/seeds/TARGET, and lists the targets in `fuzz_targets`.
write_seeds() {
  rm -rf "$build/fuzz/seeds"
  FUZZ_SEEDS=$build/fuzz/seeds "$fuzzer"
  fuzz_targets=("$build"/fuzz/seeds/*)
  fuzz_targets=("${fuzz_targets[@]##*/}")
}

# fuzz TARGET CORPUS LIBFUZZER_FLAGS...: inputs that reach new code are kept in CORPUS.
fuzz() {
  local log=$build/fuzz/$1.log
  mkdir -p "$2"
  # Exceptions fill the stack that ASan keeps to find a use after return, and searching it then takes most of the time.
  if ! FUZZ_TARGET=$1 ASAN_OPTIONS=detect_stack_use_after_return=0 UBSAN_OPTIONS=print_stacktrace=1 "$fuzzer" \
    -max_len=16384 -timeout=60 "-artifact_prefix=$build/fuzz/$1-" "${@:3}" "$2" "$build/fuzz/seeds/$1" >"$log" 2>&1; then
    grep -v '^#[0-9]' "$log" >&2
    fail "the target $1 has failed. To repeat it: FUZZ_TARGET=$1 build/asan/fuzzer FILE"
  fi
  awk -v target="$1" '$2 == "DONE" { printf "%-24s %9d runs %6d edges\n", target, substr($1, 2), $4 }' "$log"
}
