# shellcheck shell=bash
# Runs named steps, some of them in the background, and sums up how they went.

records=$(mktemp -d)
lanes=()

end_lanes() {
  local lane
  for lane in $(jobs -pr); do kill -- "-$lane" 2>/dev/null || true; done
  rm -rf "$records"
}
trap end_lanes EXIT

# step NAME COMMAND... runs the command and records its outcome. A failure does not end the script.
step() {
  local name=$1 began=$SECONDS outcome=ok status
  shift
  echo "==> $name"
  # Bash would ignore errexit throughout the command if an `if` or `||` tested it.
  set +e
  (set -e && "$@") </dev/null
  status=$?
  set -e
  ((status == 0)) || outcome=FAILED
  printf '%-6s %4d s  %s\n' "$outcome" $((SECONDS - began)) "$name" >>"$records/summary"
}

# lane NAME COMMAND... runs the command in the background, in a process group of its own.
lane() {
  local name=$1
  shift
  set -m
  "$@" &>"$records/$name.log" </dev/null &
  set +m
  lanes+=("$name $!")
}

# await NAME waits for a lane, if there is one, and prints its output. The script ends if the lane failed.
await() {
  local lane status=0
  for lane in ${lanes[@]+"${lanes[@]}"}; do
    [[ ${lane% *} == "$1" ]] || continue
    wait "${lane#* }" || status=$?
    cat "$records/$1.log"
  done
  return "$status"
}

# summarize prints every step's outcome, and fails if any step did.
summarize() {
  echo
  cat "$records/summary"
  printf '%-6s %4d s\n' Total "$SECONDS"
  ! grep -q ^FAILED "$records/summary"
}
