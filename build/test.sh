#!/usr/bin/env bash
# Installs what is missing, then runs the linters, the type checks and every test.
# Usage: build/test.sh [lint] [cross] [go] [frontend] [window]; with no argument, all of them.
set -euo pipefail
# shellcheck source=build/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"
cd "$root"
# shellcheck source=build/lib/steps.sh
source build/lib/steps.sh

choose_parts "lint cross go frontend window" "$@"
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
}

# lint needs none of apt's packages until its last steps, so it starts first and then waits for them.
lint() {
  ensure_go_tool "$sqlc" "$unoptimized" -gcflags=std= # the tests compile the standard library anyway
  ensure_go_tool "$golangci_lint"
  await_installs
  step "sqlc diff" sqlc diff
  step "shellcheck" shellcheck --external-sources .ci/run build/*.sh build/lib/*.sh
  step "Biome" in_frontend npm run --silent lint
  step "tsc" in_frontend npm run --silent typecheck
  step "golangci-lint" golangci-lint run ./...
}

await_installs() { until [[ -e $records/installed ]]; do sleep 1; done; }

# build_for OS ARCH FLAGS... compiles and links the program for another system, and vets all the code.
build_for() {
  local -x GOOS=$1 GOARCH=$2 CGO_ENABLED=0
  go build "$unoptimized" "${@:3}" -ldflags='-s -w' -o "$records/baton-$1" .
  go vet "$unoptimized" "${@:3}" ./...
}

cross() {
  await_installs # the program embeds the pages
  step "Build and vet for Windows" build_for windows amd64 -tags "$window_tags"
  step "Build and vet for macOS" build_for darwin arm64 # its window needs a Mac's compiler
}

static_checks() {
  give_way
  if wanted lint; then lint; fi
  if wanted cross; then cross; fi
}

# go_tests runs more tests at once than there are cores, because most wait for other programs.
go_tests() {
  local at_once=$(($(getconf _NPROCESSORS_ONLN) + 2))
  # golangci-lint does the vetting. SQLite's translated C is slow to instrument. Leave out nothing that uses
  # sync.Map or another generic type: the linker may pick that copy of its code, and the detector then reports false races.
  GORACE=atexit_sleep_ms=0 go test -race -count=1 -vet=off -p "$at_once" -parallel "$at_once" \
    -gcflags=modernc.org/sqlite/lib=-race=false ./...
}

export GOGC=400 # the compiler otherwise spends much of its time collecting garbage
ensure_go
ensure_node
lane node install_node_packages
if wanted lint || wanted cross; then
  say "Checking the code in the background; that output follows the tests'"
  lane static static_checks
fi
need_packages
install_missing
await node
touch "$records/installed"

if wanted go; then
  step "Go tests" go_tests
fi
if wanted frontend; then
  step "Front-end unit tests" in_frontend npm run --silent test
  step "Browser tests" in_frontend npm run --silent e2e
fi
if wanted window && [[ $OSTYPE == linux* ]]; then
  step "Window tests" go test -count=1 -vet=off -tags "$window_tags,webdriver" ./app/desktop/windowtest
fi
await static
summarize
