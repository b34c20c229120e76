package artifact

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"baton/backend/document"
	"baton/backend/workflow"
)

// maxPreviewBytes bounds a text or an image that is shown.
const maxPreviewBytes = 16 << 20

var imageTypes = strings.Fields("image/png image/vnd.mozilla.apng image/jpeg image/gif image/webp image/avif image/bmp image/x-icon image/svg+xml")

// Preview is a file as a page can show it.
type Preview struct {
	Kind  string `json:"kind"`  // text, document, image, binary, too_large or unreadable
	Text  string `json:"text"`  // of a text, a document or an SVG image; or why it is unreadable
	Image string `json:"image"` // a data URL
}

// Preview reads a stored file for showing.
func (s *Store) Preview(file workflow.File) (Preview, error) {
	if document.Named(file.Path) && file.Hash != "" && !file.Link {
		text, err := s.documentText(file.Hash)
		if unreadable, ok := errors.AsType[*document.UnreadableError](err); ok {
			return Preview{Kind: "unreadable", Text: unreadable.Error()}, nil
		}
		return Preview{Kind: "document", Text: text}, err
	}
	if file.Hash == "" || file.Size > maxPreviewBytes {
		return Preview{Kind: "too_large"}, nil
	}
	content, err := s.Text(file.Hash)
	data := []byte(content)
	text, isText := Decode(data)
	switch mime := mimetype.Detect(data).String(); {
	case slices.Contains(imageTypes, mime):
		return Preview{Kind: "image", Text: text, Image: "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(data)}, err
	case isText:
		return Preview{Kind: "text", Text: text}, err
	default:
		return Preview{Kind: "binary"}, err
	}
}
