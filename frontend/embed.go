// Package frontend holds the built pages, which `npm run build` writes to dist.
package frontend

import (
	"embed"
	"io/fs"
)

// dist/.gitkeep lets this compile before the first build, which copies it back from public.
//
//go:embed all:dist
var files embed.FS

// Assets returns the built pages, with index.html at the root.
func Assets() fs.FS {
	assets, _ := fs.Sub(files, "dist") // fails only on a malformed name
	return assets
}
