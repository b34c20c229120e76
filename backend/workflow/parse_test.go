package workflow_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := around("\n    type: check\n    name: >\n      Büro 🙂\n      done! now\n    run: |\n      one \\\n      two", "when: '!passed'")
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		require.NoError(t, err)
		return text
	}
	for name, text := range map[string]string{
		"clean":                  clean,
		"with a byte order mark": "\uFEFF" + clean,
		"with CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"with trailing blanks":   strings.ReplaceAll(clean, "\n", " \t\n"),
		"between markers":        "---\n" + clean + "---\n",
		"as UTF-16LE":            utf16(unicode.LittleEndian),
		"as UTF-16BE":            utf16(unicode.BigEndian),
		"as JSON with tabs and escapes": "\t{\n\t\"baton\": 1,\n\t\"nodes\": {\n\t\t\"start\": {\"type\": \"start\"}, \"end\":\t{\"type\": \"end\"},\n" +
			`"a": {"type": "check", "name": "B\u00fcro \ud83d\ude42 done! now", "run": "one \\\ntwo"}},
			"edges": [{"from": "start", "to": "a"}, {"from": "a", "to": "end", "when": "!passed"}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			n := valid(t, text, nil).Node("a")
			assert.Equal(t, []string{"Büro 🙂 done! now", "one \\\ntwo", "!passed"}, []string{n.Name, n.Run, n.Out[0].When.String()})
		})
	}
}
