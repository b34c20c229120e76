package workflow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// FileBacked reports whether inputs of this type are given as paths, which Parse does not read.
func (t InputType) FileBacked() bool { return t == InputFile || t == InputFiles || t == InputDirectory }

// Parse turns what a person typed into the input's artifact.
func (in *RunInput) Parse(typed string) (Artifact, error) {
	text, kind := strings.TrimSpace(typed), KindJSON
	refuse := func(wanted string) (Artifact, error) {
		return Artifact{}, fmt.Errorf("the input %s must be %s, not %.60q", in.Name, wanted, text)
	}
	switch in.Type {
	case InputText:
		text, kind = typed, KindText
	case InputSelect:
		if kind = KindText; !slices.Contains(in.Options, text) {
			_, err := refuse(oneOf(in.Options))
			return Artifact{}, fmt.Errorf("%w%s", err, DidYouMean(text, in.Options))
		}
	case InputNumber:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return refuse("a number, such as 3 or 0.5")
		}
		if !json.Valid([]byte(text)) { // valid ones stay as typed, and so lose no digits
			text = strconv.FormatFloat(number, 'f', -1, 64)
		}
	case InputBoolean:
		value, ok := parseBool(text)
		if !ok {
			return refuse("true or false")
		}
		text = strconv.FormatBool(value)
	case InputJSON:
		var compact bytes.Buffer
		if err := json.Compact(&compact, []byte(text)); err != nil {
			_, refusal := refuse("JSON")
			return Artifact{}, fmt.Errorf("%w: %w", refusal, err)
		}
		text = compact.String()
	default:
		return Artifact{}, fmt.Errorf("the input %s is of type %s, and is read from disk rather than typed", in.Name, in.Type)
	}
	return Artifact{Name: in.Name, Kind: kind, Text: text}, nil
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// oneOf lists alternatives as in a sentence: "a, b or c".
func oneOf[T ~string](words []T) string {
	var list strings.Builder
	for i, word := range words {
		switch {
		case i == 0:
		case i == len(words)-1:
			list.WriteString(" or ")
		default:
			list.WriteString(", ")
		}
		list.WriteString(string(word))
	}
	return list.String()
}
