#!/usr/bin/env bash
# Installs what is missing, and writes the installable packages to build/dist.
# Usage: build/package.sh [deb] [headless] [windows]; with no argument, all three.
set -euo pipefail
# shellcheck source=build/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib/build.sh"
cd "$root"
# shellcheck source=build/lib/notices.sh
source build/lib/notices.sh

choose_parts "deb headless windows" "$@"
have dpkg || die "The packages are built on Debian or Ubuntu. Elsewhere, build/compile.sh builds the programs."

nfpm=github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0
winres=github.com/tc-hib/go-winres@v0.3.3
logo=frontend/src/shell/logo.svg
dist=$root/build/dist
resources=rsrc_windows_amd64.syso # Go links it only from the main package's folder
stage=$(mktemp -d)
trap 'rm -rf "$stage" "$resources"' EXIT
umask 022

# compile FILE LINKER_FLAGS FLAGS...
compile() {
  say "Building ${1#"$stage"/}"
  GOGC=400 go build -o "$1" -trimpath -buildvcs=auto -ldflags="-s -w $2" "${@:3}" .
}

# add_licences FOLDER FLAGS...
add_licences() {
  cp LICENSE "$1/LICENSE.txt"
  notices "${@:2}" >"$1/NOTICES.txt"
}

# put FILE writes standard input to the file, in a folder that need not exist.
put() { install -D -m 644 /dev/stdin "$1"; }

package_headless() {
  local name=baton-headless_${version}_linux_$arch
  install -D "$headless" "$stage/$name/baton-headless"
  CGO_ENABLED=0 add_licences "$stage/$name"
  tar -C "$stage" --owner=0 --group=0 -czf "$dist/$name.tar.gz" "$name"
}

package_deb() {
  local usr=$stage/root/usr size libraries
  CGO_ENABLED=1 compile "$usr/bin/baton" "" -tags "$window_tags"
  put "$usr/share/applications/baton.desktop" <build/package/baton.desktop
  put "$usr/share/icons/hicolor/scalable/apps/baton.svg" <"$logo"
  for size in 48 256; do
    rsvg-convert --width "$size" "$logo" | put "$usr/share/icons/hicolor/${size}x$size/apps/baton.png"
  done
  "$headless" completion bash | put "$usr/share/bash-completion/completions/baton"
  "$headless" completion zsh | put "$usr/share/zsh/vendor-completions/_baton"
  "$headless" completion fish | put "$usr/share/fish/vendor_completions.d/baton.fish"
  { cat LICENSE && echo && CGO_ENABLED=1 notices -tags "$window_tags"; } | put "$usr/share/doc/baton/copyright"

  put "$stage/debian/control" </dev/null # dpkg-shlibdeps runs only beside one
  libraries=$(cd "$stage" && dpkg-shlibdeps -O "$usr/bin/baton" 2>/dev/null)
  ensure_go_tool "$nfpm"
  (cd "$stage" && VERSION=$version ARCH=$(dpkg --print-architecture) LIBRARIES=${libraries#*=} \
    nfpm package --config "$root/build/package/nfpm.yaml" --packager deb --target "$dist")
}

package_windows() {
  local name=baton_${version}_windows_amd64
  ensure_go_tool "$winres"
  cp build/package/winres.json "$stage/"
  rsvg-convert --width 256 "$logo" >"$stage/icon.png"
  go-winres make --in "$stage/winres.json" --arch amd64 --file-version "${version%+*}" --product-version "$version"

  local -x GOOS=windows GOARCH=amd64 CGO_ENABLED=0
  compile "$stage/$name/baton.exe" -H=windowsgui -tags "$window_tags"
  # A shell waits only for a console program, and for the word baton it takes .com before .exe.
  compile "$stage/$name/baton.com" "" -tags "$window_tags"
  add_licences "$stage/$name" -tags "$window_tags"
  (cd "$stage" && zip -qr "$dist/$name.zip" "$name")
}

need git have git
need dpkg-dev have dpkg-shlibdeps
need librsvg2-bin have rsvg-convert
need zip have zip
prepare

headless=$stage/baton-headless
CGO_ENABLED=0 compile "$headless" ""
version=$("$headless" --version)
version=${version#baton }
arch=$(go env GOARCH)

rm -rf "$dist"
mkdir -p "$dist"
for part in $parts; do "package_$part"; done
(cd "$dist" && sha256sum baton* | tee SHA256SUMS)
