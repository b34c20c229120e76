//go:build !darwin

package workspace

// trueCase has nothing to do: Linux has one spelling, and on Windows filepath.EvalSymlinks finds it.
func trueCase(path string) string { return path }
