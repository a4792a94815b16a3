#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

case $* in
"")
  configure default-jdk-headless
  compile tidemark tidemark-plugin tidemark-reporter
  ;;
--no-java)
  configure
  compile tidemark tidemark-plugin
  ;;
*) fail "build takes only --no-java" ;;
esac
