#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"
# shellcheck source=scripts/hosts.sh
source "$(dirname "$0")/hosts.sh"
# shellcheck source=scripts/tidy.sh
source "$(dirname "$0")/tidy.sh"
cd "$root"

# clang-tidy 22 passes over system headers, which makes it three times as quick as 19.
configure clang-format-19 clang-tidy-22 shellcheck python3-pip
mapfile -t sources < <(find exporter tests -name '*.c' -o -name '*.cpp' | sort)
case ${1:-} in
"" | --fix | --quick) ;;
-*) fail "lint takes --fix, --quick or a pattern" ;;
*)
  tidy "$1" "${sources[@]}"
  exit
  ;;
esac

fetch ruff download_ruff
ruff() { "$tools/ruff/bin/ruff" "$@" --no-cache --line-length 120 --target-version py311 examples tests; }
install_node_modules
prettier() { node_tool prettier --config package.json "$@" '*.ts' tsconfig.json "$examples/node/main.js"; }
fetch mypy download_mypy
fetch librdkafka download_librdkafka
fetch_go
mapfile -t formatted_only < <(find exporter tests -name '*.h' -o -name '*.hpp' -o -name '*.java' | sort)

if [[ ${1:-} == --fix ]]; then
  prettier --log-level warn --write
  go_tool gofmt -w .
  ruff format --quiet
  exec clang-format-19 -i "${sources[@]}" "${formatted_only[@]}"
fi

step clang-format
clang-format-19 --dry-run --Werror "${sources[@]}" "${formatted_only[@]}"
step shellcheck
shellcheck --external-sources dev .ci/run scripts/*.sh examples/clients/*.sh tests/alerts/*.sh deploy/debian/{postinst,prerm,postrm}
step ruff
ruff format --check
ruff check
step mypy
PYTHONPATH=$tools/mypy:$tools/librdkafka python3 -m mypy --cache-dir "$build/mypy" \
  --config-file "$examples/python/mypy.ini" "$examples/python"
step "Prettier and tsc"
prettier --check
node_tool tsc --noEmit
step "gofmt and go vet"
[[ -z $(go_tool gofmt -l .) ]] || fail "examples/clients/go is not formatted; run ./dev lint --fix"
go_tool go vet .
[[ ${1:-} != --quick ]] || exit 0
tidy . "${sources[@]}"
