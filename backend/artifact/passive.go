package artifact

import (
	"path"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

// The extensions whose usual programs show a file and run nothing in it. Scripts, launchers, web
// pages, SVG, XML and the office formats that can hold macros are left out on purpose.
var (
	passiveText   = strings.Fields(".txt .md .markdown .rst .log .json .yaml .yml .toml .csv .tsv .diff .patch .go .rs .c .h .cc .cpp .hpp .css")
	passiveBinary = strings.Fields(".pdf .docx .xlsx .pptx .odt .ods .odp .png .jpg .jpeg .gif .webp .bmp .tif .tiff .avif .heic " +
		".mp3 .wav .flac .ogg .m4a .mp4 .mov .webm .zip")
)

// PassiveName returns a name under which the system can open a file without running it: its own if
// both it and the content are a document's, and otherwise that of a text. It reports false for a
// file that is neither a document nor text. head is the start of the content.
func PassiveName(name string, head []byte) (string, bool) {
	extension, mime := strings.ToLower(path.Ext(name)), mimetype.Detect(head)
	switch {
	case isBinary(mime):
		return name, slices.Contains(passiveBinary, extension) && slices.Contains(passiveBinary, mime.Extension())
	case slices.Contains(passiveText, extension):
		return name, true
	default:
		return name + ".txt", true
	}
}
