# shellcheck shell=bash
# Gathers the licences of all that a program contains. It runs at the top of the checkout.

notice() {
  printf '\n\n======== %s ========\n\n' "$1"
  cat "$2"
}

# licences_in FOLDER
licences_in() {
  find "$1" -maxdepth 1 -type f ! -name '*.go' \
    \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'patents*' \)
}

# go_licences FLAGS... lists the licence files in and above each package that is linked.
go_licences() {
  local module folder
  go list -deps "$@" -f '{{with .Module}}{{if not .Main}}{{.Dir}}{{"\t"}}{{$.Dir}}{{end}}{{end}}' . |
    while IFS=$'\t' read -r module folder; do
      [[ -n $(licences_in "$module") ]] || die "$module has no licence file, so it cannot be shipped."
      for (( ; ${#folder} >= ${#module}; )); do
        licences_in "$folder"
        [[ $folder != */font/gofont ]] || echo "$folder/ttfs/README" # the fonts have their own terms
        folder=${folder%/*}
      done
    done | LC_ALL=C sort -u
}

# notices FLAGS... prints the notices for the program that `go build FLAGS...` makes.
notices() {
  local files file modules
  files=$(go_licences "$@")
  modules=$(go env GOMODCACHE)
  cat build/package/notices.txt
  notice "Go" "$(go env GOROOT)/LICENSE"
  while read -r file; do notice "${file#"$modules"/}" "$file"; done <<<"$files"
  notice "The pages" frontend/dist/licenses.md
}
