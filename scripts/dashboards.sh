#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/tools.sh
source "$(dirname "$0")/tools.sh"

install_node_modules
generate_dashboards "$root/dashboards"
