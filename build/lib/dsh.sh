#!/usr/bin/env bash
# Installs the DeepSeek Harness that the tests run against into build/tools/dsh, exactly as locked
# in backend/testrig/dsh-pin. It leaves a launcher, build/tools/dsh/bin/dsh, that works with any PATH.
set -euo pipefail

node_version=24.23.0
pnpm_version=10.34.11

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
pin=$root/backend/testrig/dsh-pin
dir=$root/build/tools/dsh
stamp=$({ echo "$dir"; cat "${BASH_SOURCE[0]}" "$pin"/{package.json,pnpm-lock.yaml,.npmrc}; } | cksum)

if [[ -x $dir/bin/dsh && -x $dir/node && $(cat "$dir/stamp" 2>/dev/null) == "$stamp" ]]; then
  exit 0
fi
if ! command -v npm >/dev/null; then
  echo "Installing DSH for the tests needs Node.js and npm. Install them, then run $0 again." >&2
  exit 1
fi

echo "Installing DSH for the tests into build/tools/dsh" >&2
rm -f "$dir/stamp"
mkdir -p "$dir/bin" "$dir/setup"

# DSH needs Node 24, and npm's resolver hangs on its dependencies, so pnpm installs them.
packages=("pnpm@$pnpm_version")
node=$(node -p process.execPath)
if (($(node -p 'parseInt(process.versions.node)') < 24)); then
  # This is the package that npm's `node` fetches from its install script.
  # shellcheck disable=SC2016 # the template is JavaScript's
  package=$(node -p '`node-${process.platform == "darwin" && process.arch == "arm64" ? "bin-" : ""}${process.platform}-${process.arch}`')
  packages+=("$package@$node_version")
  node=$dir/setup/node_modules/$package/bin/node
fi
npm install --prefix "$dir/setup" --no-save --ignore-scripts --no-audit --no-fund --loglevel=error "${packages[@]}" >&2
ln -sf "$node" "$dir/node"

cp "$pin"/{package.json,pnpm-lock.yaml,.npmrc} "$dir/"
"$dir/node" "$dir/setup/node_modules/pnpm/bin/pnpm.cjs" --dir "$dir" install \
  --frozen-lockfile --ignore-scripts --config.confirm-modules-purge=false --loglevel=error >&2

entry=$("$dir/node" -p 'require(process.argv[1]).bin.dsh' "$dir/node_modules/@deepseek-ai/dsh/package.json")
printf '#!/bin/sh\nNODE_COMPILE_CACHE="%s" exec "%s" "%s" "$@"\n' "$dir/compiled" \
  "$dir/node" "$dir/node_modules/@deepseek-ai/dsh/$entry" >"$dir/bin/dsh"
chmod +x "$dir/bin/dsh"
echo "$stamp" >"$dir/stamp"
