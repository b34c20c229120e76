#!/usr/bin/env bash
# Installs what is missing, then runs the linters, the type checks and every test.
# Usage: build/test.sh [lint] [go] [frontend] [window] [cross]; with no argument, all but cross.
set -euo pipefail
# shellcheck source=build/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"
cd "$root"
# shellcheck source=build/lib/steps.sh
source build/lib/steps.sh

usual_parts="lint go frontend window"
all_parts="$usual_parts cross" # cross compiles every dependency twice more
parts=${*:-$usual_parts}
for part in $parts; do
  [[ " $all_parts " == *" $part "* ]] || die "There is no part named $part. The parts are: $all_parts"
done
wanted() { [[ " $parts " == *" $1 "* ]]; }

golangci_lint=github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
sqlc=github.com/sqlc-dev/sqlc/cmd/sqlc@v1.31.1
unoptimized='-gcflags=all=-N -l -dwarf=false' # compiles faster, for code that runs briefly or never

need_packages() {
  need git have git
  need_window_libraries
  if wanted lint; then need shellcheck have shellcheck; fi
  if wanted frontend; then need chromium have chromium chromium-browser; fi
  if wanted window && [[ $OSTYPE == linux* ]]; then need_window_rig; fi
}

install_node_packages() {
  build_frontend
  bash build/lib/dsh.sh
  bash build/lib/qwen.sh
}

# give_way leaves the calling lane only the processor time that the tests do not want.
give_way() {
  renice -n 19 -p "$(exec sh -c 'echo $PPID')" >/dev/null
  export GOGC=400
}

# lint needs none of apt's packages until its last steps, so it starts first and then waits for them.
lint() {
  give_way
  ensure_go_tool "$sqlc" "$unoptimized"
  ensure_go_tool "$golangci_lint"
  until [[ -e $records/installed ]]; do sleep 1; done
  step "sqlc diff" sqlc diff
  step "shellcheck" shellcheck --external-sources .ci/run build/*.sh build/lib/*.sh
  step "Biome" in_frontend npm run --silent lint
  step "tsc" in_frontend npm run --silent typecheck
  step "golangci-lint" golangci-lint run ./...
}

ensure_go
ensure_node
lane node install_node_packages
if wanted lint; then
  say "Linting in the background; its output follows the tests'"
  lane lint lint
fi
need_packages
install_missing
await node
touch "$records/installed"

if wanted go; then
  step "Go tests" go test -race -count=1 ./...
fi
if wanted frontend; then
  step "Front-end unit tests" in_frontend npm run --silent test
  step "Browser tests" in_frontend npm run --silent e2e
fi
if wanted window && [[ $OSTYPE == linux* ]]; then
  step "Window tests" go test -count=1 -tags "$window_tags,webdriver" ./app/desktop/windowtest
fi
if wanted cross; then
  step "go vet for Windows" env GOOS=windows CGO_ENABLED=0 go vet "$unoptimized" -tags desktop,production ./...
  step "go vet for macOS" env GOOS=darwin CGO_ENABLED=0 go vet "$unoptimized" ./...
fi
await lint
summarize
