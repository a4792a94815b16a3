# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh, which is sourced first, sets the paths
# Runs clang-tidy on the units that the build compiles, since most of its time goes on headers.

# Mirrors the sources' folders and their .clang-tidy files, so that a unit has the checks of its sources.
units=$build/lint/units

sources_of() {
  if [[ $1 == */Unity/* ]]; then sed -nE 's/^#include "(.*)"$/\1/p' "$1"; else echo "$1"; fi
}

# A unit only includes its sources, but the analyzer, misc-unused-using-decls and the warnings of unused names look at
# the main file alone. So the sources are pasted together. The #undef makes readability-duplicate-include start afresh.
paste_sources() {
  local source
  for source; do
    printf '#undef NEXT_SOURCE\n#line 1 "%s"\n' "$source"
    cat "$source"
  done
}

# clang-tidy does not heed #line.
name_sources() {
  awk -F : -v OFS=: -v units="$units/" '
    / warnings? generated\.$/ { next }
    index($1, units) == 1 && $2 ~ /^[0-9]+$/ {
      for (at = 1; at < $2 + 0 && (getline text <$1) > 0; ++at)
        if (split(text, part, "\"") == 3 && part[1] == "#line 1 ") { source = part[2]; start = at }
      close($1)
      $1 = source
      $2 -= start
    }
    { print }'
}

# tidy PATTERN SOURCE...: checks each unit that has a source whose path matches. Every SOURCE must be in a unit.
tidy() {
  quietly cmake -S "$root" -B "$build/lint" -G Ninja -DTIDEMARK_TESTS=ON -DTIDEMARK_WERROR=ON -DCMAKE_UNITY_BUILD=ON
  rm -rf "$units"
  mkdir "$units"
  find exporter tests -name .clang-tidy -exec cp --parents -t "$units" {} +

  local commands unit pasted members covered=() chosen=()
  commands=$(<"$build/lint/compile_commands.json")
  while read -r unit; do
    mapfile -t members < <(sources_of "$unit")
    covered+=("${members[@]#"$root"/}")
    grep -qE -e "$1" < <(printf '%s\n' "${members[@]#"$root"/}") || continue
    pasted=$unit
    if [[ $unit == */Unity/* ]]; then
      pasted=$units/${members[0]#"$root"/}
      mkdir -p "${pasted%/*}"
      paste_sources "${members[@]}" >"$pasted"
      commands=${commands//"$unit"/"$pasted"}
    fi
    chosen+=("$pasted")
  done < <(sed -nE 's/^ *"file": "(.*)",?$/\1/p' "$build/lint/compile_commands.json" | sort -u)
  echo "$commands" >"$units/compile_commands.json"

  local unread
  unread=$(comm -23 <(printf '%s\n' "${@:2}" | sort) <(printf '%s\n' "${covered[@]}" | sort))
  [[ -z $unread ]] || fail "no CMake target has these, so clang-tidy cannot read them:"$'\n'"$unread"
  ((${#chosen[@]})) || fail "no source matches $1"
  step "clang-tidy, on ${#chosen[@]} units"
  printf '%s\0' "${chosen[@]}" | xargs -0 -P "$(nproc)" -n 1 clang-tidy-22 -p "$units" --quiet 2>&1 | name_sources
}
