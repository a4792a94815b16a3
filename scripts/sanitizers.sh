# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh, which is sourced first, sets the paths
# The builds in build/asan and build/tsan, and running tests on them.

# llvm-22 has the symbolizer, without which a report names no function and no suppression matches.
# shellcheck disable=SC2034 # for the scripts that source this one
sanitizer_packages=(clang-22 libclang-rt-22-dev llvm-22)

# compile_sanitized asan|tsan TARGET...
compile_sanitized() {
  local directory=$build/$1
  [[ -e $directory/build.ninja ]] || CC=clang-22 CXX=clang++-22 quietly cmake -S "$root" -B "$directory" -G Ninja \
    -DTIDEMARK_TESTS=ON "-DTIDEMARK_SANITIZER=$1"
  step "Building ${*:2} in build/$1"
  cmake --build "$directory" --parallel "$(nproc)" --target "${@:2}" >&2
}

# under_sanitizer asan|tsan COMMAND...: the command's tests run that build of the exporter. Reports go to files, since a
# test shows the exporter's output only if it fails, and does not look at how the exporter ends.
under_sanitizer() {
  local reports=$build/$1/reports status=0
  rm -rf "$reports"
  mkdir "$reports"
  local options="log_path='$reports/report':handle_abort=1"
  TIDEMARK_UNDER_TEST=$build/$1/tidemark ASAN_OPTIONS=$options UBSAN_OPTIONS=$options:print_stacktrace=1 \
    TSAN_OPTIONS="$options:suppressions='$root/tests/hosts/exporter.tsan'" "${@:2}" || status=$?
  if [[ -n $(ls "$reports") ]]; then
    tail -v -n +1 "$reports"/* >&2
    fail "the sanitizer has made the reports above"
  fi
  return "$status"
}
