package gpu_test

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/app/desktop/gpu"
)

func TestPresent(t *testing.T) {
	assert.True(t, gpu.Present(fstest.MapFS{"dev/dri/renderD128": {}}))
	assert.False(t, gpu.Present(fstest.MapFS{"dev/dri/card0": {}}), "a bare framebuffer renders nothing")
}

func TestChoose(t *testing.T) {
	nvidia := fstest.MapFS{"proc/driver/nvidia/version": {}}
	for name, test := range map[string]struct {
		root    fstest.MapFS
		setting string
		after   string
		reason  string
	}{
		"TurnsTheRendererOffOnNVIDIA": {root: nvidia, after: "1", reason: "turns off"},
		"KeepsTheUsersSetting":        {root: nvidia, setting: "0", after: "0", reason: gpu.Switch + "=0, and Baton leaves it"},
		"LeavesOtherDriversAlone":     {reason: "not loaded"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(gpu.Switch, test.setting)
			if test.setting == "" {
				require.NoError(t, os.Unsetenv(gpu.Switch))
			}
			choice := gpu.Choose(test.root)
			require.NoError(t, choice.Apply())
			assert.Equal(t, test.after, os.Getenv(gpu.Switch))
			assert.Contains(t, choice.Reason, test.reason)
		})
	}
}
