#!/usr/bin/env bash
# Installs what is missing and builds build/bin/baton and build/bin/baton-headless.
set -euo pipefail
# shellcheck source=build/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

prepare
build_headless
build_window
