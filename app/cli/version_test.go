package cli

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheVersionSaysWhatWasBuilt(t *testing.T) {
	built := func(module, modified string) string {
		return versionOf(&debug.BuildInfo{Main: debug.Module{Version: module}, Settings: []debug.BuildSetting{
			{Key: "vcs.revision", Value: "0123456789abcdef"}, {Key: "vcs.time", Value: "2027-01-04T13:05:00Z"}, {Key: "vcs.modified", Value: modified},
		}})
	}
	assert.Equal(t, release, built("v"+release, "false"))
	assert.Equal(t, release+"+20270104130500.0123456.modified", built("v"+release+"+dirty", "true"))
	assert.Equal(t, release+"+20270104130500.0123456", built("v0.0.0-20270104130500-0123456789ab", "false"))
	assert.Equal(t, release, versionOf(&debug.BuildInfo{}))
}
