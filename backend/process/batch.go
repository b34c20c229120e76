package process

import (
	"fmt"
	"path/filepath"
	"strings"
)

// On Windows, npm installs a program as a batch file. cmd.exe runs those, and it reads a command
// line by rules other than the ones that os/exec quotes for.

func isBatch(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".cmd" || extension == ".bat"
}

// batchLine is the command line with which cmd.exe gives a batch file exactly these arguments.
func batchLine(path string, args []string) (string, error) {
	var words []string
	for _, word := range append([]string{path}, args...) {
		// Within quotes cmd.exe gives a meaning only to these, and nothing escapes them reliably.
		if strings.ContainsAny(word, "\"%\r\n") {
			return "", fmt.Errorf("%s is a batch file, which cannot be given %q; name the program that it starts instead", path, word)
		}
		if word == "" || strings.ContainsAny(word, " \t&|<>^(),;=") || len(words) == 0 {
			backslashes := word[len(strings.TrimRight(word, `\`)):] // which would escape the closing quote
			word = `"` + word + backslashes + `"`
		}
		words = append(words, word)
	}
	return `cmd.exe /d /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}
