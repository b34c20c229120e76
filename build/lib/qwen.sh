#!/usr/bin/env bash
# Installs the qwen-code that the ACP tests run against into build/tools/qwen, exactly as locked in
# backend/testrig/qwen-pin. It leaves a launcher, build/tools/qwen/bin/qwen, that works with any PATH.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
pin=$root/backend/testrig/qwen-pin
dir=$root/build/tools/qwen
stamp=$({ echo "$dir"; cat "${BASH_SOURCE[0]}" "$pin"/{package.json,pnpm-lock.yaml}; } | cksum)

# It shares DSH's Node 24 and pnpm.
bash "$root/build/lib/dsh.sh"
node=$root/build/tools/dsh/node
pnpm=$root/build/tools/dsh/setup/node_modules/pnpm/bin/pnpm.cjs

if [[ -x $dir/bin/qwen && $(cat "$dir/stamp" 2>/dev/null) == "$stamp" ]]; then
  exit 0
fi

echo "Installing qwen-code for the tests into build/tools/qwen" >&2
rm -f "$dir/stamp"
mkdir -p "$dir/bin"
cp "$pin"/{package.json,pnpm-lock.yaml} "$dir/"
"$node" "$pnpm" --dir "$dir" install \
  --frozen-lockfile --ignore-scripts --config.confirm-modules-purge=false --loglevel=error >&2

package=$dir/node_modules/@qwen-code/qwen-code
entry=$("$node" -p 'require(process.argv[1]).bin.qwen' "$package/package.json")
printf '#!/bin/sh\nNODE_COMPILE_CACHE="%s" exec "%s" "%s" "$@"\n' "$dir/compiled" \
  "$node" "$package/$entry" >"$dir/bin/qwen"
chmod +x "$dir/bin/qwen"
echo "$stamp" >"$dir/stamp"
