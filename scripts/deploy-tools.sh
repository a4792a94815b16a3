# shellcheck shell=bash
# shellcheck disable=SC2154 # tools.sh, which is sourced first, sets the paths
# What the tests of deploy/ run against: Kubernetes, the Prometheus operator's types, and the image.

# Debian 12 has no Kubernetes server, Helm or current Go.
from_conda_forge() {
  command -v micromamba >/dev/null || fail "the deploy tests need micromamba on PATH, to fetch Kubernetes from conda-forge"
  quietly micromamba create --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

download_kubernetes() {
  from_conda_forge "$1/env" kubernetes-server=1.34 kubernetes-client=1.34 etcd kubernetes-helm=3 docker-compose
}

generate_crds() (
  from_conda_forge "$1/go" 'go-nocgo>=1.25'
  mkdir "$1/module"
  cd "$1/module" || exit
  export PATH=$1/go/bin:$PATH CGO_ENABLED=0 GOROOT=$1/go/go GOFLAGS=-mod=mod
  local types=github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring
  quietly go mod init crds
  quietly go get "$types/v1@v0.95.2" sigs.k8s.io/controller-tools/cmd/controller-gen@v0.20.1
  # It runs once, so optimising it would cost more than it saves.
  quietly go run -gcflags='all=-N -l' sigs.k8s.io/controller-tools/cmd/controller-gen crd:maxDescLen=0 \
    "paths=$types/v1" "output:dir=$1"
  rm -rf "$1/go" "$1/module"
)

download_base_image() { as_root mmdebstrap --variant=minbase trixie "$1/root.tar"; }

# Builds deploy/Dockerfile without a container engine or a registry. Its files end up in build/image/root, and its
# settings in build/image/config.json.
build_image() {
  local image=$build/image sources
  sources=$(cd "$root" && find CMakeLists.txt cmake exporter deploy/Dockerfile deploy/debian docs/runbooks examples alerts -type f \
    -exec sha256sum {} + | sort | sha256sum)
  [[ -e $image/sources && $(<"$image/sources") == "$sources" ]] && return
  fetch debian-13 download_base_image
  step "Building the image, which compiles Tidemark on Debian 13"
  rm -rf "$image"
  mkdir -p "$image/root"
  as_root "$root/scripts/build-image.sh" "$tools/debian-13/root.tar" "$image"
  tar -xf "$image/root.tar" -C "$image/root" --exclude=./dev/*
  rm -f "$image/root.tar"
  echo "$sources" >"$image/sources"
}
