package main

import (
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGeneratedFileIsCurrent(t *testing.T) {
	t.Chdir("..")
	want, err := generate()
	require.NoError(t, err)
	got, err := os.ReadFile(output)
	require.NoError(t, err)
	if string(got) != want {
		t.Error("frontend/src/api/generated.ts is stale: run `go generate ./app/api`")
	}
}

func TestFieldsFollowEncodingJSON(t *testing.T) {
	type Base struct {
		ID string `json:"id"`
	}
	type sample struct {
		Base
		Ended    *time.Time         `json:"ended"`
		After    *int64             `json:"after,omitempty"`
		Prices   map[string]float64 `json:"prices"`
		Hidden   string             `json:"-"`
		Untagged []bool
	}
	assert.Equal(t, `  id: string;
  ended: string | null;
  after?: number;
  prices: Record<string, number>;
  Untagged: boolean[];
`, declarations{}.fields(reflect.TypeFor[sample]()))
}
