package words

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestChoose(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems keep their language outside the environment")
	}
	t.Setenv("LANGUAGE", "")
	for system, want := range map[string]Language{"zh_CN.UTF-8": Chinese, "de_DE.UTF-8": English, "C": English} {
		t.Setenv("LC_ALL", system)
		assert.Equal(t, want, Choose(""), system)
		assert.Equal(t, English, Choose("en"), system)
		assert.Equal(t, Chinese, Choose("zh-CN"), system)
	}
}

func TestEveryTextIsTranslatedAndUsed(t *testing.T) {
	said := map[string]bool{}
	for _, pattern := range []string{"../*.go", "../notice/notice.go"} {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		for _, path := range paths {
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			for _, match := range regexp.MustCompile(`(?:Say\(|item\(\w+, |": +|kind\], )"([A-Z%][^"]+)"`).FindAllSubmatch(source, -1) {
				said[string(match[1])] = true
				assert.Contains(t, chinese, string(match[1]))
			}
		}
	}
	assert.Len(t, said, len(chinese))
}
