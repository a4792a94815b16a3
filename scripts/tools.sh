# shellcheck shell=bash
# Fetches the real servers and libraries that the demo and the tests run against, into build/tools.

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# shellcheck disable=SC2034 # for the scripts that source this one
tool_packages=(ca-certificates curl default-jre-headless maven)

# fetch NAME FUNCTION [FILE...]: the function fills a directory, which becomes build/tools/NAME only when it is whole.
# It is fetched again when the function or one of the files changes.
fetch() {
  local recipe
  recipe=$(declare -f "$2" && cat /dev/null "${@:3}")
  [[ -d $tools/$1 && -e $tools/$1.recipe && $(<"$tools/$1.recipe") == "$recipe" ]] && return
  step "Fetching $1"
  rm -rf "${tools:?}/$1" "$tools/$1.part"
  mkdir -p "$tools/$1.part"
  "$2" "$tools/$1.part"
  mv "$tools/$1.part" "$tools/$1"
  echo "$recipe" >"$tools/$1.recipe"
}

download_kafka() {
  quietly mvn -B -f "$root/scripts/kafka.pom.xml" dependency:copy-dependencies -DoutputDirectory="$1"
}

fetch_kafka() { fetch kafka download_kafka "$root/scripts/kafka.pom.xml"; }

old_kafka_versions=(2.8.2 3.9.1)

download_old_kafka() {
  local name=${1##*/kafka-}
  quietly mvn -B -f "$root/scripts/old-kafka.pom.xml" "-Dkafka.version=${name%.part}" dependency:copy-dependencies \
    -DoutputDirectory="$1"
}

fetch_old_kafkas() {
  local version
  for version in "${old_kafka_versions[@]}"; do
    fetch "kafka-$version" download_old_kafka "$root/scripts/old-kafka.pom.xml"
  done
}

# Unpacked, as Prometheus is below. Its libraries are installed.
download_kerberos() (
  cd "$1" || exit
  apt-cache show krb5-kdc >/dev/null 2>&1 || as_root apt-get update
  quietly apt-get download krb5-kdc krb5-admin-server krb5-user
  local package
  for package in *.deb; do dpkg-deb --extract "$package" .; done
  rm ./*.deb
  ln -s usr/lib/*/krb5/plugins/kdb modules
)

# AWS's own signer of MSK tokens, which ours is compared with.
download_python() {
  quietly /usr/bin/python3 -m pip install --only-binary :all: --target "$1" aws-msk-iam-sasl-signer-python==1.0.2 \
    boto3==1.45.8 botocore==1.45.8
}

download_ruff() { quietly python3 -m pip install --only-binary :all: --target "$1" ruff==0.17.8; }

# Unpacked, because installing Debian's packages would also start system services.
download_prometheus() (
  cd "$1" || exit
  apt-cache show prometheus >/dev/null 2>&1 || as_root apt-get update
  local web_assets package
  mapfile -t web_assets < <(apt-cache depends --recurse --important prometheus | grep -E '^(libjs|fonts)-')
  quietly apt-get download prometheus prometheus-alertmanager  "${web_assets[@]}"
  for package in *.deb; do dpkg-deb --extract "$package" .; done
  rm ./*.deb
)

# Debian's Alertmanager reads these from a fixed path, and does not start without them.
install_alertmanager_templates() {
  local directory=usr/share/prometheus/alertmanager
  [[ -e /$directory/default.tmpl ]] && return
  step "Copying Alertmanager's templates to /$directory"
  as_root install -D -m 644 -t "/$directory" "$tools/prometheus/$directory"/*.tmpl
}

# Debian 12's librdkafka cannot log in to Kafka 4 with SCRAM. Its makers' wheel carries a current one.
download_librdkafka() (
  cd "$1" || exit
  quietly python3 -m pip install --no-deps --only-binary :all: --target . 'confluent-kafka==2.16.2'
  ln -s confluent_kafka.libs/librdkafka-*.so.1 librdkafka.so.1
)

# Any Node.js 18 or later will do, so Debian's is installed only where there is none.
install_node_modules() {
  command -v npm >/dev/null || install_packages ca-certificates nodejs npm
  [[ $root/dashboards/src/node_modules/.package-lock.json -nt $root/dashboards/src/package-lock.json ]] && return
  step "Fetching the dashboards' build tools"
  quietly npm --prefix "$root/dashboards/src" ci --ignore-scripts --no-audit --no-fund
}

node_tool() (cd "$root/dashboards/src" && "node_modules/.bin/$1" "${@:2}")

generate_dashboards() {
  node_tool tsc --outDir "$build/dashboards"
  NODE_PATH=$root/dashboards/src/node_modules node "$build/dashboards/generate.js" "$1"
}
