#!/usr/bin/env bash
# Installs what is missing, builds Baton and runs it with these arguments, in the current directory.
set -euo pipefail
callers_path=$PATH
# shellcheck source=build/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"

need git have git
prepare
build_window

# Agents and checks must find the user's tools, not the ones installed for this build.
PATH=$callers_path exec "$root/build/bin/baton" "$@"
