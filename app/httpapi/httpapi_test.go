package httpapi_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"baton/app/api"
	"baton/app/httpapi"
	"baton/backend/paths"
	"baton/backend/service"
)

const token = "secret"

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var built = fstest.MapFS{"index.html": {Data: []byte("<title>Baton</title>")}}

func setup(t *testing.T, assets fstest.MapFS, token string) (http.Handler, *service.Service) {
	svc, err := service.Open(t.Context(), service.Options{Dirs: paths.Under(t.TempDir())})
	require.NoError(t, err)
	t.Cleanup(func() { _ = svc.Close() })
	return httpapi.Handler(api.New(t.Context(), svc, api.Shell{}), svc, assets, token), svc
}

// send makes a request as the page would, but for the headers given as name and value.
func send(handler http.Handler, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "http://127.0.0.1:3090"+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Host", request.Host)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response
}

func TestCalls(t *testing.T) {
	handler, svc := setup(t, built, token)

	t.Run("PassArgumentsAndResults", func(t *testing.T) {
		response := send(handler, "POST", "/api/Workflow", `["template:write-and-review", 0]`)
		require.Equal(t, http.StatusOK, response.Code)
		var got service.Workflow
		require.NoError(t, json.Unmarshal(response.Body.Bytes(), &got))
		assert.Equal(t, "template:write-and-review", got.Ref)
		assert.NotEmpty(t, got.Nodes)
	})

	t.Run("NeedNoBodyWithoutArguments", func(t *testing.T) {
		assert.JSONEq(t, "[]", send(handler, "POST", "/api/Reviews", "").Body.String())
	})

	t.Run("GiveNullForNoResult", func(t *testing.T) {
		settings := send(handler, "POST", "/api/Settings", "[]").Body.String()
		assert.JSONEq(t, "null", send(handler, "POST", "/api/SaveSettings", "["+settings+"]").Body.String())
	})

	for name, c := range map[string]struct {
		method, body string
		status       int
		says         string
	}{
		"AnUnknownMethod":   {"Nonsense", "[]", http.StatusNotFound, "Nonsense"},
		"ABodyNotAnArray":   {"Timeline", `{"id": "x"}`, http.StatusBadRequest, "JSON array"},
		"AMissingArgument":  {"Attempt", `["x"]`, http.StatusBadRequest, "must be 2, not 1"},
		"AWrongType":        {"Attempt", `["x", "one"]`, http.StatusBadRequest, "argument 2"},
		"AMisspeltField":    {"Run", `[{"workflow": "template:write-and-review", "rehears": true}]`, http.StatusBadRequest, "rehears"},
		"AnUnknownID":       {"Timeline", `["nowhere"]`, http.StatusBadRequest, "nowhere"},
		"ABodyOverTheLimit": {"Timeline", `["` + strings.Repeat("x", 32<<20) + `"]`, http.StatusRequestEntityTooLarge, "32 MiB"},
	} {
		t.Run("Refuse"+name, func(t *testing.T) {
			response := send(handler, "POST", "/api/"+c.method, c.body)
			var failure api.Error
			require.NoError(t, json.Unmarshal(response.Body.Bytes(), &failure))
			assert.Equal(t, c.status, response.Code)
			assert.True(t, failure.Refused)
			assert.Contains(t, failure.Message, c.says)
		})
	}

	t.Run("TellAFailureFromARefusal", func(t *testing.T) {
		require.NoError(t, svc.Close())
		assert.Equal(t, http.StatusInternalServerError, send(handler, "POST", "/api/Reviews", "[]").Code)
	})
}

func TestAccess(t *testing.T) {
	handler, _ := setup(t, built, token)
	for name, c := range map[string]struct {
		header, value string
		status        int
	}{
		"AllowsItsOwnOrigin":      {"Origin", "http://127.0.0.1:3090", http.StatusOK},
		"AllowsATunnel":           {"Host", "localhost:8000", http.StatusOK},
		"AllowsIPv6":              {"Host", "[::1]:3090", http.StatusOK},
		"RefusesNoToken":          {"Authorization", "", http.StatusUnauthorized},
		"RefusesAWrongToken":      {"Authorization", "Bearer secre", http.StatusUnauthorized},
		"RefusesAnotherScheme":    {"Authorization", "Basic " + token, http.StatusUnauthorized},
		"RefusesAnotherName":      {"Host", "localhost.example.com:3090", http.StatusForbidden},
		"RefusesAnotherOrigin":    {"Origin", "https://example.com", http.StatusForbidden},
		"RefusesAnotherLocalPort": {"Origin", "http://127.0.0.1:8000", http.StatusForbidden},
		"RefusesAnOpaqueOrigin":   {"Origin", "null", http.StatusForbidden},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.status, send(handler, "POST", "/api/Reviews", "[]", c.header, c.value).Code)
		})
	}

	t.Run("TheStreamNeedsTheTokenInTheHeader", func(t *testing.T) {
		assert.Equal(t, http.StatusUnauthorized, send(handler, "GET", "/api/changes?token="+token, "", "Authorization", "").Code)
	})

	t.Run("AnEmptyTokenOpensNothing", func(t *testing.T) {
		handler, _ := setup(t, built, "")
		assert.Equal(t, http.StatusUnauthorized, send(handler, "POST", "/api/Reviews", "[]", "Authorization", "Bearer ").Code)
	})
}

func TestPages(t *testing.T) {
	t.Run("AreServedWithoutATokenUnderAContentPolicy", func(t *testing.T) {
		handler, _ := setup(t, built, token)
		response := send(handler, "GET", "/?token=any", "", "Authorization", "")
		assert.Equal(t, "<title>Baton</title>", response.Body.String())
		assert.Contains(t, response.Header().Get("Content-Security-Policy"), "default-src 'self'")
		assert.Equal(t, "no-referrer", response.Header().Get("Referrer-Policy"))
	})

	t.Run("SayWhenTheyWereNotBuilt", func(t *testing.T) {
		handler, _ := setup(t, fstest.MapFS{".gitkeep": {}}, token)
		assert.Contains(t, send(handler, "GET", "/", "").Body.String(), "build/compile.sh")
	})
}

func TestChangesOpenAtOnceFollowTheStoreAndEndWithTheService(t *testing.T) {
	handler, svc := setup(t, built, token)
	server := httptest.NewServer(handler)
	defer server.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/api/changes", nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := server.Client().Do(request)
	require.NoError(t, err)
	defer response.Body.Close()

	lines := bufio.NewScanner(response.Body)
	next := func() (change service.Change) {
		for lines.Scan() {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				require.NoError(t, json.Unmarshal([]byte(data), &change))
				return change
			}
		}
		require.FailNow(t, "the stream ended")
		return change
	}
	assert.Empty(t, next().Opened)

	id, err := svc.Run(t.Context(), service.RunRequest{Workflow: "template:write-and-review", Rehearse: true})
	require.NoError(t, err)
	change := next()
	for len(change.Opened) == 0 {
		change = next()
	}
	assert.Equal(t, id, change.Opened[0].Execution)

	require.NoError(t, svc.Close())
	_, err = io.Copy(io.Discard, response.Body)
	assert.NoError(t, err)
}
