#!/usr/bin/env bash
# Prints the benchmark table. docs/performance.md says what each row measures.
# Usage: build/bench.sh [PATTERN]; the pattern picks benchmarks, such as Engine or DSH.
set -euo pipefail
# shellcheck source=build/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"
cd "$root"

pattern=${1:-.}
ensure_go
ensure_node
bash build/lib/dsh.sh

# bench NAME PACKAGE REPEATS [FLAGS...] prints one row for each case of a Go benchmark.
bench() {
  [[ $1 =~ $pattern ]] || return 0
  go test "$2" -run '^$' -bench "^Benchmark$1\$" -benchtime "$3x" -timeout 0 "${@:4}" | awk '
    /^Benchmark/ && NF > 3 {
      sub(/^Benchmark/, "", $1); sub(/-[0-9]+$/, "", $1); gsub(/_/, " ", $1); sub(/\//, ": ", $1)
      figures = ""
      for (i = 3; i < NF; i += 2) {
        if ($(i + 1) == "ns/op") { $i /= 1e6; $(i + 1) = "ms" }
        figures = figures sprintf($i < 10 ? "%9.2f %-8s" : "%9.0f %-8s", $i, $(i + 1))
      }
      printf "%-48s%s\n", $1, figures; fflush(); next
    }
    !/^(goos|goarch|pkg|cpu|PASS|ok|Benchmark)/ { print > "/dev/stderr" }'
}

# window NAME REPEATS is bench in the real window.
window() {
  [[ Window$1 =~ $pattern && $OSTYPE == linux* ]] || return 0
  need_window_rig
  prepare
  bench "Window$1" ./app/desktop/windowtest "$2" -tags "$window_tags,webdriver"
}

# page NAME FILE is a benchmark in the browser, which prints its own rows.
page() {
  [[ $1 =~ $pattern ]] || return 0
  prepare
  (cd frontend && BATON_BENCH=1 npx vitest run --project e2e "e2e/$2.test.ts") | grep "^$1"
}

bench Engine ./app/scenarios 7
bench History ./backend/service 200
bench Backup ./backend/service 3
bench Board ./backend/service 20
bench Deliveries ./backend/service 20
page BoardPage board-speed
page Costs costs
bench Import ./backend/service 3
bench EditDraft ./backend/service 20
bench Tools ./app/mcp 10
bench Streams ./app/httpapi/rest 10
bench DSH ./app/scenarios 10
bench Delivery ./app/scenarios 1
bench Writer ./app/scenarios 3
window History 5
window Canvas 1
window Edit 20
window Stream 1
window Open 5
