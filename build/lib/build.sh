# shellcheck shell=bash
# Builds the front end and the two programs. The build scripts source this file.

# shellcheck source=build/lib/install.sh
source "$(dirname "${BASH_SOURCE[0]}")/install.sh"

window_tags=desktop,production,webkit2_41

# choose_parts ALL CHOSEN... sets parts to those chosen, or to all if none is.
choose_parts() {
  local all=$1 part
  shift
  parts=${*:-$all}
  for part in $parts; do
    [[ " $all " == *" $part "* ]] || die "There is no part named $part. The parts are: $all"
  done
}

# fingerprint PATH... changes when a file in or below the paths does.
fingerprint() {
  (cd "$root" && find "$@" \( -name node_modules -o -name dist \) -prune -o -type f -exec cksum {} + | sort | cksum)
}

need_window_libraries() {
  need gcc have cc
  [[ $OSTYPE == linux* ]] || return 0
  need libc6-dev cc -E -include stdlib.h - </dev/null
  need pkg-config have pkg-config
  need libgtk-3-dev pkg-config --exists gtk+-3.0
  need libwebkit2gtk-4.1-dev pkg-config --exists webkit2gtk-4.1
}

# need_window_rig asks for what the window's tests and benchmarks drive it with.
need_window_rig() {
  need webkit2gtk-driver have WebKitWebDriver
  need xvfb have Xvfb
  need xdotool have xdotool
  need dbus have dbus-daemon
  need dunst have dunst
  need haskell-status-notifier-item-utils have status-notifier-watcher
}

in_frontend() { (cd "$root/frontend" && "$@"); }

install_frontend() {
  say "Installing the front end's packages"
  in_frontend npm ci --no-audit --no-fund --loglevel=error
}

bundle_frontend() {
  say "Building the front end"
  in_frontend npm run --silent build
}

build_frontend() {
  [[ -d $root/frontend/node_modules ]] || rm -f "$tools/stamps/packages"
  [[ -f $root/frontend/dist/index.html ]] || rm -f "$tools/stamps/frontend"
  once packages "$(fingerprint frontend/package{,-lock}.json)" install_frontend
  once frontend "$(fingerprint frontend)" bundle_frontend
}

# go_build NAME FLAGS... writes build/bin/NAME. Go's own cache makes it quick when nothing has changed.
go_build() {
  local program=build/bin/$1
  shift
  [[ -x $root/$program ]] || say "Building $program; the first time takes a few minutes"
  GOGC=400 go build -C "$root" -o "$program" -buildvcs=auto "$@" . >&2
}

build_headless() { CGO_ENABLED=0 go_build baton-headless; }

build_window() {
  # Wails uses this framework, and leaves it to the build to name it.
  [[ $OSTYPE != darwin* ]] || local -x CGO_LDFLAGS="-framework UniformTypeIdentifiers"
  CGO_ENABLED=1 go_build baton -tags "$window_tags"
}

# prepare does all that comes before compiling Go, and installs whatever else the caller has asked for with need.
prepare() {
  need_window_libraries
  install_missing
  ensure_go
  ensure_node
  build_frontend
}
