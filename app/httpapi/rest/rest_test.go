package rest_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// theirRoutes is every route of dsh-workflow's.
var theirRoutes = strings.Split(`GET /health,GET /models,GET /frames,POST /pick-directory,GET /events,`+
	`GET /workflows,POST /workflows,POST /workflows/validate,POST /workflows/import,GET /workflows/{id},GET /workflows/{id}/versions,`+
	`DELETE /workflows/{id},POST /workflows/{id}/run,POST /workflows/{id}/rework,GET /executions,GET /executions/{id},DELETE /executions/{id},`+
	`POST /executions/{id}/control,POST /executions/{id}/review,POST /executions/{id}/review-all,POST /executions/{id}/human-task,`+
	`POST /executions/{id}/artifacts/restore,POST /executions/{id}/artifacts/diff,POST /executions/{id}/artifacts/code-diff,`+
	`POST /executions/{id}/artifacts/code-file,POST /executions/{id}/artifacts/code-edit,GET /templates,GET /templates/{id},POST /templates,`+
	`DELETE /templates/{id},POST /templates/{id}/instantiate,GET /presets,GET /presets/{id},POST /presets,DELETE /presets/{id}`, ",")

func TestTheAPIAsAWhole(t *testing.T) {
	c := rehearsing(t)

	t.Run("HasAValidOpenAPIDocumentOfEveryRoute", func(t *testing.T) {
		doc := c.on(t).openAPI()
		require.NoError(t, doc.Validate(t.Context()))
		var routes []string
		for path, item := range doc.Paths.Map() {
			for method := range item.Operations() {
				routes = append(routes, method+" "+strings.TrimPrefix(path, "/api"))
			}
		}
		assert.ElementsMatch(t, append([]string{"GET /openapi.json"}, theirRoutes...), routes)
	})

	t.Run("ChecksTheTokenHostAndOriginOfEveryRequest", func(t *testing.T) {
		for _, route := range append([]string{"GET /openapi.json", "GET /nowhere", "PUT /workflows"}, theirRoutes...) {
			method, path, _ := strings.Cut(strings.ReplaceAll(route, "{id}", "x"), " ")
			for _, wrong := range []struct {
				host, origin, token string
				status              int
			}{
				{"localhost:3090", "", "", http.StatusUnauthorized},
				{"localhost:3090", "", "guess", http.StatusUnauthorized},
				{"example.com:3090", "", token, http.StatusForbidden},
				{"localhost:3090", "https://example.com", token, http.StatusForbidden},
			} {
				request, response := httptest.NewRequest(method, "http://"+wrong.host+"/api"+path, nil), httptest.NewRecorder()
				request.Header.Set("Authorization", "Bearer "+wrong.token)
				request.Header.Set("Origin", wrong.origin)
				c.server.Config.Handler.ServeHTTP(response, request)
				assert.Equal(t, wrong.status, response.Code, route)
				assert.NotEmpty(t, parse(t, response.Body.Bytes()).text("error"), route)
			}
		}
	})

	t.Run("AnswersAnUnknownPathOrMethodWith404", func(t *testing.T) {
		for _, request := range [][2]string{{"GET", "/nowhere"}, {"POST", "/nowhere"}, {"PUT", "/workflows"}, {"POST", "/health"}, {"GET", "/workflows/x/run"}} {
			c.on(t).call(404, request[0], request[1], nil)
		}
	})

	t.Run("RefusesABodyThatItCannotRead", func(t *testing.T) {
		c := c.on(t)
		c.call(400, "POST", "/workflows", []byte(`{"id": `))
		c.call(400, "POST", "/workflows", []byte(`[]`))
		assert.Contains(t, c.call(400, "POST", "/executions/x/control", object{"cmd": 1}).text("error"), "cmd")
		c.call(413, "POST", "/workflows", bytes.Repeat([]byte(" "), 8<<20+1))
	})

	t.Run("ReadsABodyAsPowerShellSavesIt", func(t *testing.T) {
		const body = "{\"cmd\":\r\n\"pause\"}\r\n"
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(body))
		require.NoError(t, err)
		c.on(t).post("/executions/x/control", wide)
		c.on(t).post("/executions/x/control", []byte("\uFEFF"+body))
	})

	t.Run("Health", func(t *testing.T) {
		address, _ := url.Parse(c.server.URL)
		health := c.on(t).get("/health").has("", `{"plugin": "dsh-plugin-workflow", "mock": true, "port": %s}`, address.Port())
		assert.IsType(t, false, health.at("apiProxy").v)
	})

	t.Run("PickDirectoryPicksNothing", func(t *testing.T) {
		c.on(t).post("/pick-directory", nil).is("", `{"ok": true, "path": null}`)
	})

	t.Run("FramesAreEmptyAtFirst", func(t *testing.T) { c.on(t).get("/frames").is("", `{"count": 0, "frames": []}`) })

	t.Run("ALinkToAWorkflowOpensItsEditor", func(t *testing.T) {
		response := httptest.NewRecorder()
		c.server.Config.Handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost/?wf=wf_1&token=t", nil))
		assert.Equal(t, "/?token=t#/workflows/wf_1", response.Header().Get("Location"))
	})
}
