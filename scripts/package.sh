#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

configure default-jdk-headless dpkg-dev file
compile tidemark tidemark-plugin tidemark-reporter tidemark-workload
cpack --config "$build/CPackConfig.cmake" -B "$build"
