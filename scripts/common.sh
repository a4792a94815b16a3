# shellcheck shell=bash
# Paths, progress lines, and the installing and building that the commands share.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/build
# Programs that are run from here and not installed.
# shellcheck disable=SC2034 # for the scripts that source this one
tools=$build/tools

step() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'dev: %s\n' "$*" >&2
  exit 1
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || fail "$output"$'\n'"$* failed"
}

as_root() {
  if ((EUID == 0)); then
    quietly "$@"
  elif command -v sudo >/dev/null; then
    quietly sudo "$@"
  else
    fail "this needs root, and there is no sudo. Have an administrator run: $*"
  fi
}

install_packages() {
  command -v dpkg-query >/dev/null || fail "./dev installs Debian packages. Elsewhere, see docs/development.md"
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  step "Installing ${missing[*]}"
  as_root sh -c "apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ${missing[*]}"
}

build_packages() {
  # Debian 12's default Boost is too old; later releases' is not.
  local boost=libboost-dev
  if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then boost=libboost1.81-dev; fi
  echo g++ cmake ninja-build pkgconf "$boost" libcli11-dev libfmt-dev librdkafka-dev libre2-dev libsasl2-dev \
    libsasl2-modules libspdlog-dev libssl-dev libtomlplusplus-dev nlohmann-json3-dev prometheus-cpp-dev zlib1g-dev \
    libcrypt-dev libcurl4-openssl-dev libisal-dev libkrb5-dev libsasl2-modules-gssapi-mit libyaml-cpp-dev \
    libmd4c-dev libmd4c-html0-dev libgtest-dev libgmock-dev
}

# Installs the build's packages together with those given, so that a password is asked for once.
configure() {
  local packages
  read -ra packages <<<"$(build_packages)"
  install_packages "${packages[@]}" "$@"
  [[ -e $build/build.ninja ]] || quietly cmake -S "$root" -B "$build" -G Ninja -DTIDEMARK_TESTS=ON -DTIDEMARK_WERROR=ON
}

compile() {
  step "Building $*"
  cmake --build "$build" --parallel "$(nproc)" --target "$@" >&2
}
