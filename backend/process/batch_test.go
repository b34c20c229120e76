package process

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBatchFiles(t *testing.T) {
	const shim = `C:\Users\A B\npm\dsh.CMD`

	t.Run("AreKnownByTheirExtension", func(t *testing.T) {
		assert.True(t, isBatch(shim))
		assert.False(t, isBatch(`C:\cmd\git.exe`))
	})
	t.Run("GetSpacesAndOperatorsAsText", func(t *testing.T) {
		line, err := batchLine(shim, []string{"--patch", `C:\R&D\patch.yml`, "", `C:\A B\`})
		require.NoError(t, err)
		assert.Equal(t, `cmd.exe /d /v:off /s /c ""C:\Users\A B\npm\dsh.CMD" --patch "C:\R&D\patch.yml" "" "C:\A B\\""`, line)
	})
	t.Run("AreRefusedWhatWouldNotArriveWhole", func(t *testing.T) {
		for _, arg := range []string{"%PATH%", `say "no"`, "one\ntwo"} {
			_, err := batchLine(shim, []string{arg})
			assert.ErrorContains(t, err, "name the program that it starts", arg)
		}
	})
}
