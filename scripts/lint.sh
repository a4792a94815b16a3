#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

configure clang-format-19 clang-tidy-19 shellcheck
mapfile -t sources < <(find exporter tests -name '*.c' -o -name '*.cpp' | sort)
mapfile -t headers < <(find exporter tests -name '*.h' -o -name '*.hpp' | sort)

if [[ ${1:-} == --fix ]]; then
  exec clang-format-19 -i "${sources[@]}" "${headers[@]}"
fi

step clang-format
clang-format-19 --dry-run --Werror "${sources[@]}" "${headers[@]}"
step shellcheck
shellcheck --external-sources dev .ci/run scripts/*.sh
step "clang-tidy, on ${#sources[@]} files"
printf '%s\n' "${sources[@]}" | xargs -P "$(nproc)" -n 1 clang-tidy-19 -p "$build" --quiet 2>&1 |
  sed '/ warnings\? generated\.$/d'
