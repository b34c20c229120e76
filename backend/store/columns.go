package store

import (
	"crypto/rand"
	"encoding/json"
	"strings"

	"github.com/sqlc-dev/pqtype"
)

const numberBits = 32

// Span is the ids between which an execution's rows lie, both ends left out. It converts to the
// parameters of any query over such rows.
type Span struct {
	Low, High int64
}

// SpanOf returns the Span of the execution with this sequence number.
func SpanOf(seq int64) Span { return Span{seq << numberBits, (seq + 1) << numberBits} }

// Row returns the id of the execution's row with this number.
func (s Span) Row(number int) int64 { return s.Low + int64(number) }

// Number returns a row's number within its execution.
func Number(id int64) int { return int(id & (1<<numberBits - 1)) }

// NewID returns an id for an execution or a workflow, short enough to type.
func NewID() string { return strings.ToLower(rand.Text()[:10]) }

// Decode reads a nullable JSON column into a value, which NULL leaves as it is.
func Decode(column pqtype.NullRawMessage, into any) error {
	if !column.Valid {
		return nil
	}
	return json.Unmarshal(column.RawMessage, into)
}

// encode makes a nullable JSON column of plain data, which cannot fail to marshal.
func encode(value any, present bool) pqtype.NullRawMessage {
	if !present {
		return pqtype.NullRawMessage{}
	}
	data, _ := json.Marshal(value) //nolint:errchkjson // see above
	return pqtype.NullRawMessage{RawMessage: data, Valid: true}
}

func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
