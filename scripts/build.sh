#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# shellcheck disable=SC2119 # no packages beyond the build's
configure
compile tidemark tidemark-plugin
