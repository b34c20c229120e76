package workspace

import (
	"io"
	"os"
)

// ReadStart returns at most limit bytes of a regular file, and nothing if it cannot. Opening anything
// else, such as a pipe, could block.
func ReadStart(path string, limit int64) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, limit))
	return string(content)
}
