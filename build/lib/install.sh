# shellcheck shell=bash
# Finds or installs what the build scripts need. They source this file. It writes only to standard
# error and never reads standard input, which belong to the program that run.sh starts.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." >/dev/null && pwd)
tools=$root/build/tools
PATH=$tools/bin:$tools/go/bin:$tools/node/bin:$PATH

go_version=1.26.8 # installed when the machine's Go is older than go.mod allows
node_major=24     # installed when the machine's Node.js is too old for Vite

say() { echo "==> $*" >&2; }
die() { echo "$*" >&2; exit 1; }
have() { command -v "$@" >/dev/null; } # any one of them

# at_least VERSION MINIMUM
at_least() { [[ $(printf '%s\n' "$2" "$1" | sort -V | head -n 1) == "$2" ]]; }

# once NAME FINGERPRINT COMMAND... runs the command unless it last succeeded with this fingerprint.
once() {
  local stamp=$tools/stamps/$1 fingerprint=$2
  shift 2
  [[ -f $stamp && $(<"$stamp") == "$fingerprint" ]] && return
  rm -f "$stamp"
  "$@" >&2 </dev/null
  mkdir -p "$tools/stamps"
  echo "$fingerprint" >"$stamp"
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    die "This needs root, and sudo is not installed. Run it as root, then try again: $*"
  fi
}

# need PACKAGE TEST... notes the Debian package as missing unless the test succeeds.
missing=()
need() {
  local package=$1
  shift
  "$@" &>/dev/null || missing+=("$package")
}

install_missing() {
  ((${#missing[@]})) || return 0
  have apt-get || die "Install these with your system's package manager, then try again (the names are Debian's): ${missing[*]}"
  say "Installing with apt: ${missing[*]}"
  as_root apt-get update -qq >&2 </dev/null
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
  missing=()
}

# prepare_download REMEDY installs what a download needs, or gives the remedy on a system without apt.
prepare_download() {
  have apt-get || die "$1"
  need curl have curl
  need ca-certificates test -s /etc/ssl/certs/ca-certificates.crt
  install_missing
}

# unpack NAME URL SHA256 installs a release archive as build/tools/NAME, whole or not at all.
unpack() {
  local folder=$tools/$1
  say "Installing $2 into build/tools/$1"
  rm -rf "$folder" "$folder.new" && mkdir -p "$folder.new" &&
    curl -fsSL -o "$folder.tar.gz" "$2" &&
    sha256sum --check --quiet <<<"$3  $folder.tar.gz" >&2 &&
    tar -xzf "$folder.tar.gz" -C "$folder.new" --strip-components 1 --no-same-owner &&
    rm "$folder.tar.gz" && mv "$folder.new" "$folder" && hash -r
}

# The Go and Node.js of most Debian and Ubuntu releases are too old, so these take the official builds.

ensure_go() {
  local found minimum remedy url sum
  found=$(cd "$root" && go env GOVERSION 2>/dev/null) || true
  minimum=$(awk '$1 == "go" { print $2 }' "$root/go.mod")
  [[ $found == go* ]] && at_least "${found#go}" "$minimum" && return

  remedy="Baton needs Go $minimum or newer. Install it from https://go.dev/dl, then try again."
  prepare_download "$remedy"
  url=https://dl.google.com/go/go$go_version.linux-$(dpkg --print-architecture).tar.gz
  sum=$(curl -fsSL "$url.sha256") || die "$remedy"
  unpack go "$url" "$sum" || die "$remedy"
}

ensure_node() {
  local found remedy release=https://nodejs.org/dist/latest-v$node_major.x arch sum file
  found=$(node --version 2>/dev/null) || true
  if have npm && { at_least "$found" v22.12 || { [[ $found == v20.* ]] && at_least "$found" v20.19; }; }; then
    return
  fi

  remedy="Baton needs Node.js 20.19 or 22.12 or newer, with npm. Install it from https://nodejs.org, then try again."
  prepare_download "$remedy"
  arch=$(dpkg --print-architecture)
  read -r sum file < <(curl -fsSL "$release/SHASUMS256.txt" | grep -- "-linux-${arch/amd64/x64}\.tar\.gz$") || die "$remedy"
  unpack node "$release/$file" "$sum" || die "$remedy"
}

# ensure_go_tool PACKAGE@VERSION [FLAGS...]
ensure_go_tool() {
  local name=${1%@*}
  name=${name##*/}
  [[ -x $tools/bin/$name ]] || rm -f "$tools/stamps/$name"
  once "$name" "$1" install_go_tool "$@"
}

install_go_tool() {
  say "Installing $1 into build/tools/bin"
  CGO_ENABLED=0 GOBIN=$tools/bin go install -ldflags='-s -w' "${@:2}" "$1"
}
