package testrig

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/process"
)

// The models that the pinned qwen-code is set up with. The first is its default.
const (
	QwenModel      = "scripted"
	QwenOtherModel = "scripted-large"
)

// qwenSettings keep qwen-code off the network, and from calling the model after a turn has ended.
const qwenSettings = `{
  "$version": 4,
  "security": {"auth": {"selectedType": "openai"}},
  "model": {"name": "` + QwenModel + `"},
  "modelProviders": {"openai": [
    {"id": "` + QwenModel + `", "envKey": "OPENAI_API_KEY", "baseUrl": "$OPENAI_BASE_URL", "generationConfig": {"maxRetries": 0}},
    {"id": "` + QwenOtherModel + `", "envKey": "OPENAI_API_KEY", "baseUrl": "$OPENAI_BASE_URL", "generationConfig": {"maxRetries": 0}}
  ]},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false},
  "ui": {"enableFollowupSuggestions": false},
  "memory": {"enableManagedAutoMemory": false, "enableManagedAutoDream": false}
}
`

// WithQwen adds the pinned qwen-code, which build/lib/qwen.sh installs, to an environment from Env
// or BareEnv. There `qwen --acp` is an ACP agent that talks only to model.
func WithQwen(tb testing.TB, env []string, model *Model) []string {
	tb.Helper()
	bin := filepath.Join(root(), "build", "tools", "qwen", "bin")
	_, err := exec.LookPath(filepath.Join(bin, "qwen"))
	require.NoError(tb, err, "the qwen-code that the tests run against is not installed: run build/lib/qwen.sh")

	home := filepath.Join(process.Getenv(env, "HOME"), ".qwen")
	require.NoError(tb, os.MkdirAll(home, 0o700))
	require.NoError(tb, os.WriteFile(filepath.Join(home, "settings.json"), []byte(qwenSettings), 0o600))
	return slices.Concat(process.Without(env, "PATH"), []string{
		"PATH=" + bin + string(filepath.ListSeparator) + process.Getenv(env, "PATH"),
		"QWEN_HOME=" + home, "QWEN_USAGE_STATISTICS_ENABLED=0",
		"OPENAI_API_KEY=test", "OPENAI_BASE_URL=" + impatient(tb, model) + "/v1",
	})
}

// impatient returns an address of model whose failures say to retry at once. qwen-code sits out any
// Retry-After, however long, and reports a rate limit only when its own retries are used up.
func impatient(tb testing.TB, model *Model) string {
	target, err := url.Parse(model.URL)
	require.NoError(tb, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = &http.Transport{DisableKeepAlives: true}
	proxy.ErrorLog = log.New(io.Discard, "", 0) // a halted agent hangs up
	proxy.ModifyResponse = func(response *http.Response) error {
		response.Header.Set("Retry-After", "0.001")
		return nil
	}
	server := httptest.NewServer(proxy)
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}
