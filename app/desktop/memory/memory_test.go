package memory_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/app/desktop/memory"
)

func TestRemembersAcrossStarts(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	require.NoError(t, memory.Open(dir).Update(func(w *memory.Window) { w.Width, w.Language = 1000, "zh-CN" }))
	assert.Equal(t, memory.Window{Width: 1000, Height: 800, Language: "zh-CN"}, memory.Open(dir).Window())
}

func TestADamagedFileGivesAUsableWindow(t *testing.T) {
	for _, text := range []string{"", `{"width": 10`, `{"width": 3, "height": 700}`, `{"width": 900, "height": 1000000}`} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "window.json"), []byte(text), 0o600))
		assert.Equal(t, memory.Window{Width: 1280, Height: 800}, memory.Open(dir).Window(), text)
	}
}
