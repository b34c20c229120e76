package icon_test

import (
	"bytes"
	"encoding/binary"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/app/desktop/icon"
)

func TestEachCountLooksDifferentUpTo99(t *testing.T) {
	pictures := map[string]bool{}
	for _, count := range []int{0, 1, 2, 12, 99, 100, 5000} {
		pictures[string(icon.PNG(count))] = true
	}
	assert.Len(t, pictures, 6)
}

func TestTheWindowsFileSaysWhereItsPictureIs(t *testing.T) {
	file := icon.ICO(3)
	length, start := binary.LittleEndian.Uint32(file[14:]), binary.LittleEndian.Uint32(file[18:])
	picture, err := png.Decode(bytes.NewReader(file[start : start+length]))
	require.NoError(t, err)
	assert.Equal(t, int(file[6]), picture.Bounds().Dx())
}
