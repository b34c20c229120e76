// Package migrations holds the database's schema, as goose SQL files. A file that has been
// released never changes: a change to the schema is a new file.
package migrations

import "embed"

// Files is every migration.
//
//go:embed *.sql
var Files embed.FS
