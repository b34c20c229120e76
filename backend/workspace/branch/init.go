package branch

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"baton/backend/workspace/git"
)

// Begin gives a folder a repository if it is in none, and a first commit of its files if there is
// none. Installed packages and .env files stay out of that.
func Begin(ctx context.Context, program *git.Program, dir string) error {
	if !InRepository(dir) {
		home, _ := os.UserHomeDir()
		if parent := filepath.Dir(dir); filepath.Dir(parent) == parent || strings.HasPrefix(home+string(filepath.Separator), dir+string(filepath.Separator)) {
			return fmt.Errorf("%s is a home or a system folder, and no place for a repository; choose a project's own folder", dir)
		}
		if err := (git.Call{Program: program, Dir: dir}).Run(ctx, "init", "-q"); err != nil {
			return err
		}
	}
	if head, err := Head(ctx, program, dir); head != "" || err != nil {
		return err
	}
	files, err := Uncommitted(ctx, program, dir)
	if err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		return strings.HasSuffix(file, "/") || strings.HasPrefix(path.Base(file), ".env") ||
			slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return part == "node_modules" || part == ".pnpm-store" })
	})
	_, err = CommitFiles(ctx, program, dir, files, "Record the project as it is")
	return err
}

// Ignores reports whether the repository that dir is in ignores a path under dir.
func Ignores(ctx context.Context, program *git.Program, dir, file string) bool {
	return git.Call{Program: program, Dir: dir}.Run(ctx, "check-ignore", "-q", "--no-index", "--", file) == nil
}
