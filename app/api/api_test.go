package api_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/app/api"
	"baton/backend/paths"
	"baton/backend/service"
)

// received is an error as a page in the window gets it: by its text alone.
func received(t *testing.T, err error) api.Error {
	require.Error(t, err)
	var failure api.Error
	require.NoError(t, json.Unmarshal([]byte(err.Error()), &failure))
	return failure
}

func TestEveryMethodEndsInAnError(t *testing.T) {
	for method := range reflect.TypeFor[*api.API]().Methods() {
		results := method.Type.NumOut()
		require.Contains(t, []int{1, 2}, results, "Wails cannot bind %s", method.Name)
		assert.Equal(t, reflect.TypeFor[error](), method.Type.Out(results-1), method.Name)
	}
}

func TestARefusalCarriesItsProblems(t *testing.T) {
	svc, err := service.Open(t.Context(), service.Options{Dirs: paths.Under(t.TempDir())})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, svc.Close()) })
	file := filepath.Join(t.TempDir(), "flow.yaml")
	require.NoError(t, os.WriteFile(file, []byte("baton: 1\nname: Broken\nnodez: {}\n"), 0o600))

	_, err = api.New(t.Context(), svc, api.Shell{}).Run(service.RunRequest{Workflow: file, Rehearse: true})

	failure := received(t, err)
	assert.True(t, failure.Refused)
	assert.Contains(t, failure.Message, "flow.yaml")
	assert.Contains(t, err.Error(), "nodez")
	assert.NotEmpty(t, failure.Problems)
}

func TestShell(t *testing.T) {
	t.Run("OpensOnlyWebAndMailLinks", func(t *testing.T) {
		var opened []string
		a := api.New(t.Context(), nil, api.Shell{OpenURL: func(link string) { opened = append(opened, link) }})
		allowed := []string{"https://example.com/a?b=c", "HTTP://example.com", "mailto:team@example.com"}
		for _, link := range allowed {
			assert.NoError(t, a.OpenURL(link))
		}
		for _, link := range []string{"file:///notes.txt", "javascript:void(0)", "editor://open", "/notes.txt", " https://example.com", ""} {
			assert.True(t, received(t, a.OpenURL(link)).Refused, link)
		}
		assert.Equal(t, allowed, opened)
	})

	t.Run("RefusesWithoutAWindow", func(t *testing.T) {
		a := api.New(t.Context(), nil, api.Shell{})
		_, folderErr := a.PickFolder("Choose")
		_, filesErr := a.PickFiles("Choose", true)
		for _, err := range []error{folderErr, filesErr, a.OpenURL("https://example.com")} {
			assert.True(t, received(t, err).Refused)
		}
	})

	t.Run("ACancelledDialogGivesAnEmptyList", func(t *testing.T) {
		a := api.New(t.Context(), nil, api.Shell{PickFiles: func(string, bool) ([]string, error) { return nil, nil }})
		picked, err := a.PickFiles("Choose", false)
		require.NoError(t, err)
		assert.Equal(t, []string{}, picked)
	})

	t.Run("ABrokenDialogIsAFailure", func(t *testing.T) {
		a := api.New(t.Context(), nil, api.Shell{PickFolder: func(string) (string, error) { return "", errors.New("no display") }})
		_, err := a.PickFolder("Choose")
		assert.Equal(t, api.Error{Message: "no display"}, received(t, err))
	})
}
