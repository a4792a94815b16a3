# shellcheck shell=bash
# shellcheck disable=SC2154 # tools.sh, which is sourced first, sets the paths
# What the programs in examples/clients run on: Go, node-rdkafka, kafka-python and aiokafka.

examples=$root/examples/clients

download_python_clients() {
  quietly python3 -m pip install --only-binary :all: --target "$1" kafka-python==3.0.13 aiokafka==0.15.0
}

download_mypy() { quietly python3 -m pip install --only-binary :all: --target "$1" mypy==2.5.0; }

# Debian 12's Go is too old for a client that has the consumer protocol, but can download a newer one, which is
# published as a module.
download_go() (
  cd "$1" || exit
  local toolchain
  toolchain=golang.org/toolchain@v0.0.1-go1.26.8.linux-$(go env GOHOSTARCH)
  GOMODCACHE=$1/download GOFLAGS=-modcacherw quietly go mod download "$toolchain"
  mv "download/$toolchain" root
  rm -rf download
  chmod -R +x root/bin root/pkg/tool
)

fetch_go() {
  command -v go >/dev/null || install_packages ca-certificates golang-go
  fetch go download_go
}

# Runs go or gofmt in the example's directory.
go_tool() (
  cd "$examples/go" || exit
  export GOROOT=$tools/go/root GOMODCACHE=$tools/go/modules GOCACHE=$tools/go/cache GOFLAGS='-modcacherw -buildvcs=false'
  "$GOROOT/bin/$1" "${@:2}"
)

build_go_host() {
  quietly go_tool go build -ldflags '-extldflags -rdynamic' -o "$1/exporting" .
  quietly go_tool go build -o "$1/not-exporting" .
}

# The package's own installer would compile librdkafka, which takes minutes. This compiles the binding alone, as one
# file, and links it to the system's.
build_node_host() (
  cd "$1" || exit
  cp "$examples"/node/package{,-lock}.json .
  quietly npm ci --ignore-scripts --no-audit --no-fund
  cd node_modules/node-rdkafka || exit
  mkdir -p build/Release
  printf '#include "%s"\n' src/*.cc >binding.cpp
  quietly g++ -std=c++20 -shared -fPIC -w -I. -I../nan -I"$(node -p 'path.resolve(process.execPath, "../../include/node")')" \
    -I/usr/include/librdkafka binding.cpp -o build/Release/node-librdkafka.node -lrdkafka++ -lrdkafka
)

fetch_hosts() {
  fetch python-clients download_python_clients
  fetch_go
  fetch go-host build_go_host "$examples"/go/*
  command -v npm >/dev/null || install_packages ca-certificates nodejs npm
  # A binding fits one release of Node.js.
  fetch node-host build_node_host "$examples/node/package-lock.json" <(node --version)
}
