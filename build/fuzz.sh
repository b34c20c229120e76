#!/usr/bin/env bash
# Fuzzes each parser in turn, and prints how many inputs it tried.
# Usage: build/fuzz.sh [SECONDS] [PATTERN]; each gets 30 seconds by default, and the pattern picks some, such as Config.
# Go saves an input that fails under the package's testdata/fuzz, where it is part of the ordinary tests.
set -euo pipefail
# shellcheck source=build/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"
cd "$root"

seconds=${1:-30} pattern=${2:-.} status=0
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: build/fuzz.sh [SECONDS] [PATTERN]" >&2
  exit 2
fi
ensure_go

while IFS=: read -r file name; do
  name=${name#func }
  [[ $name =~ $pattern ]] || continue
  # By default Go spends up to a minute on shortening each input that reaches new code.
  # It also sometimes reports the end of its own time as a failure, with no failing input.
  if output=$(go test "./${file%/*}" -run '^$' -fuzz "^$name\$" -fuzztime "${seconds}s" -fuzzminimizetime 20x 2>&1) ||
    [[ $output == *$'s)\n    context deadline exceeded\nFAIL'* ]]; then
    printf '%-14s %-28s %9s inputs\n' "$name" "${file%/*}" "$(sed -n 's/.*execs: \([0-9]*\).*/\1/p' <<<"$output" | tail -n 1)"
  else
    printf '%-14s %-28s FAILED\n%s\n' "$name" "${file%/*}" "$output"
    status=1
  fi
done < <(grep -roE --include='*_test.go' '^func Fuzz[A-Za-z]+' app backend | sort)
exit "$status"
