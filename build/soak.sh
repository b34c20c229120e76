#!/usr/bin/env bash
# Breaks Baton in every way that docs/reliability.md lists, and prints the seed and the figures.
# Usage: build/soak.sh [KILLS [SEED]]; the default is 1000 kills, and a random seed.
set -euo pipefail
# shellcheck source=build/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"
cd "$root"

[[ $OSTYPE == linux* ]] || die "The soak runs only on Linux."
kills=${1:-1000}
need_window_rig
prepare
bash build/lib/dsh.sh

# Run from its own folder, a package's tests print their figures also when they pass.
status=0
(cd app/soak && go test -timeout 0 -parallel 3 -kills "$kills" -fills $((kills / 10)) ${2:+-seed "$2"}) || status=$?
(cd app/desktop/windowtest && go test -timeout 0 -tags "$window_tags,webdriver" -run 'ACrowd|ADamagedDatabase' -crowd 100 -rounds $(((kills + 99) / 100))) || status=$?
exit "$status"
