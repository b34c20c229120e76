//go:build linux && webdriver

package windowtest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"

	"baton/backend/service"
	"baton/backend/testrig"
)

// report gives the median and the 95th percentile of times in milliseconds.
func report(b *testing.B, times []float64) {
	b.Helper()
	require.NotEmpty(b, times)
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "ms")
	b.ReportMetric(times[len(times)*95/100], "p95-ms")
}

// graph writes a workflow of agents in this many chains side by side, laid out on a grid.
func graph(b *testing.B, chains, length int) string {
	b.Helper()
	nodes, edges := object{"start": object{"type": "start"}, "end": object{"type": "end"}}, []object{}
	layout := object{"start": object{"x": -260, "y": 0}, "end": object{"x": 260 * length, "y": 0}}
	for chain := range chains {
		last := "start"
		for step := range length {
			id := fmt.Sprintf("n%d_%d", chain, step)
			nodes[id] = object{"type": "agent", "identity": "Analyst", "role": "Answer.", "access": "read"}
			layout[id] = object{"x": 260 * step, "y": 100 * chain}
			edges, last = append(edges, object{"from": last, "to": id}), id
		}
		edges = append(edges, object{"from": last, "to": "end"})
	}
	text, err := json.Marshal(object{"baton": 1, "name": "Bench", "concurrency": 16, "nodes": nodes, "edges": edges, "layout": layout})
	require.NoError(b, err)
	path := filepath.Join(b.TempDir(), "flow.json")
	write(b, path, string(text))
	return path
}

// BenchmarkWindowHistory has 10,000 executions stored. The window is usable once it has drawn the
// project's workflows with their last results, the latest executions and the templates.
func BenchmarkWindowHistory(b *testing.B) {
	env, flow := testrig.BareEnv(b), graph(b, 1, 3)
	svc, err := service.Open(b.Context(), service.Options{Dirs: testrig.Dirs(env)})
	require.NoError(b, err)
	_, err = svc.OpenProject(b.Context(), filepath.Dir(flow))
	for i := 0; i < 10_000 && err == nil; i++ {
		var id string
		if id, err = svc.Run(b.Context(), service.RunRequest{Workflow: flow, Request: fmt.Sprint("Errand ", i, "."), Rehearse: true}); err == nil {
			_, err = svc.Wait(b.Context(), id)
		}
	}
	require.NoError(b, err)
	require.NoError(b, svc.Close())
	open := func(b *testing.B) *desktop {
		b.Helper()
		d := newDesktop(b)
		d.startNotifications()
		d.startTray()
		return d
	}

	b.Run("launch", func(b *testing.B) {
		d := open(b)
		var times []float64
		for b.Loop() {
			a := d.open(env)
			var usable int64
			a.evaluate(`await shown(() => part("last-result") && part("latest") && part("template")); return Date.now()`, &usable)
			times = append(times, float64(usable-a.started.UnixMilli()))
			a.quit()
		}
		report(b, times)
	})
	b.Run("jump_down_the_list", func(b *testing.B) {
		a := open(b).open(env)
		a.click("nav-executions")
		var times []float64
		for b.Loop() {
			times = append(times, a.time(`const row = args[0], list = (await shown(() => part("execution"))).closest(".virtual");
				return timed(() => list.scrollTo(0, list.scrollHeight * row / 10000), () => list.textContent.includes("Errand " + (9995 - row) + "."))`,
				(len(times)+1)*1900%9900))
		}
		report(b, times)
	})
	b.Run("idle", func(b *testing.B) {
		a := open(b).open(env)
		a.see("latest", "Errand")
		time.Sleep(10 * time.Second) // until the other pages have loaded
		began, before := time.Now(), processorTime(a.process)
		for b.Loop() {
			time.Sleep(6 * time.Second)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(100*(processorTime(a.process)-before)/time.Since(began).Seconds(), "%-core")
	})
}

// processorTime is the seconds that a process and all below it have used.
func processorTime(p *process.Process) (seconds float64) {
	if times, err := p.Times(); err == nil {
		seconds = times.User + times.System
	}
	children, _ := p.Children()
	for _, child := range children {
		seconds += processorTime(child)
	}
	return seconds
}

func (a *app) time(body string, args ...any) (ms float64) {
	a.t.Helper()
	a.evaluate(body, &ms, args...)
	return ms
}

// BenchmarkWindowCanvas moves the real pointer over the editor, as it opens.
func BenchmarkWindowCanvas(b *testing.B) {
	for _, size := range [][2]int{{10, 20}, {25, 40}} {
		for _, gesture := range []string{"pan", "drag"} {
			b.Run(fmt.Sprint(gesture, "_", size[0]*size[1], "_nodes"), func(b *testing.B) {
				d := newDesktop(b)
				a := d.open(testrig.BareEnv(b))
				a.evaluate(`location.hash = "#/workflows/" + encodeURIComponent(args[0])`, nil, graph(b, size[0], size[1]))
				var frames []float64
				for b.Loop() {
					var at struct{ X, Y int }
					a.evaluate(`const { moved, ...at } = await handle(args[0]); window.lengths = movingFrames(moved); return at`, &at, gesture)
					d.screenshot(filepath.Base(b.Name()))
					d.wiggle(at.X, at.Y, int(a.time("return innerHeight")))
					var lengths []float64
					a.evaluate("return window.lengths", &lengths)
					frames = append(frames, lengths...)
				}
				require.Greater(b, len(frames), 2, "frames in which something moved")
				report(b, frames)
			})
		}
	}
}

// wiggle drags to and fro for three seconds, from a point of a page that has this height.
func (d *desktop) wiggle(x, y, pageHeight int) {
	window := d.awaitWindow("Baton")
	geometry, err := d.command("xdotool", "getwindowgeometry", "--shell", window).Output()
	require.NoError(d.t, err)
	var height int
	_, err = fmt.Sscanf(string(geometry[strings.Index(string(geometry), "HEIGHT"):]), "HEIGHT=%d", &height)
	require.NoError(d.t, err)
	menuBar := height - pageHeight
	moves := []string{"mousemove", "--window", window, strconv.Itoa(x), strconv.Itoa(y + menuBar), "sleep", "0.3", "mousedown", "1"}
	for step := range 400 {
		way := strconv.Itoa(2 - step/50%2*4)
		moves = append(moves, "mousemove_relative", "--", way, way, "sleep", "0.007")
	}
	d.run("xdotool", append(moves, "mouseup", "1")...)
}

// BenchmarkWindowStream times each word from the model's server to the screen, so DSH's share is
// in it. Sixteen agents get 25 words a second each, and the page shows one of them.
func BenchmarkWindowStream(b *testing.B) {
	b.Run("16_agents", func(b *testing.B) {
		model := testrig.NewModel(b, testrig.Script{testrig.On("", testrig.Reply{Text: strings.Repeat("STAMP ", 1500), PaceMS: 40})})
		a := newDesktop(b).open(testrig.Env(b, &testrig.Model{URL: stamping(b, model.URL)}))
		a.evaluate(`location.hash = "#/executions/" + args[0]`, nil, a.run(graph(b, 16, 1)))
		model.Await(b, "Answer.", 16)
		time.Sleep(3 * time.Second)
		var all []float64
		for b.Loop() {
			var ages []float64
			a.evaluate("return wordAges(10000)", &ages)
			all = append(all, ages...)
		}
		a.await(`String(document.querySelectorAll("[data-testid^=node-][data-status=running]").length)`, "^16$")
		require.NoError(b, a.process.Terminate()) // or its agents go on writing in a home that is being removed
		a.awaitExit()
		report(b, all)
	})
}

// stamping passes a model's answers on, with the time in place of each STAMP.
func stamping(b *testing.B, model string) string {
	b.Helper()
	target, err := url.Parse(model)
	require.NoError(b, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0) // the streams are cut off at the end
	proxy.ModifyResponse = func(response *http.Response) error {
		body := response.Body
		stamped, sink := io.Pipe()
		response.Body = stamped
		go func() {
			defer body.Close()
			defer sink.Close()
			for lines := bufio.NewScanner(body); lines.Scan(); {
				if _, err := fmt.Fprintln(sink, strings.ReplaceAll(lines.Text(), "STAMP", fmt.Sprint("t", time.Now().UnixMilli()))); err != nil {
					return
				}
			}
		}()
		return nil
	}
	server := httptest.NewServer(proxy)
	b.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

// BenchmarkWindowOpen times large things from the click to their first screenful. The page is
// loaded anew each time, so that nothing comes from its cache.
func BenchmarkWindowOpen(b *testing.B) {
	check := func(b *testing.B, project, keys string) (a *app, id string) {
		b.Helper()
		path := filepath.Join(b.TempDir(), "flow.yaml")
		write(b, path, "baton: 1\nname: Bench\nnodes: {start: {type: start}, work: {type: check, "+keys+"}, end: {type: end}}\n"+
			"edges: [{from: start, to: work}, {from: work, to: end}]\n")
		env := testrig.BareEnv(b)
		var execution service.Execution
		printed := baton(env, "run", path, "--dir", project, "--json")
		require.NoError(b, json.Unmarshal([]byte(printed), &execution), printed)
		return newDesktop(b).open(env), execution.ID
	}
	repeat := func(b *testing.B, a *app, id, body string) {
		b.Helper()
		var times []float64
		for b.Loop() {
			require.NoError(b, a.call(http.MethodPost, "/refresh", object{}, nil))
			times = append(times, a.time(`location.hash = "#/executions/" + args[0]; await sleep(2000);`+body, id))
		}
		report(b, times)
	}

	b.Run("100_MB_transcript", func(b *testing.B) {
		a, id := check(b, b.TempDir(), `access: read, run: "seq -f 'Line %.0f of a very long build log, as wide as most.' 2000000"`)
		var page struct{ End int }
		a.evaluate("return go.api.API.Transcript({execution: args[0], attempt: 1})", &page, id)
		require.Greater(b, page.End, 100_000_000)
		repeat(b, a, id, `const attempt = await timed(() => part("attempt").click(), () => part("tab-activity"));
			return attempt + await timed(() => part("tab-activity").click(), () => part("transcript")?.textContent.includes("Line 2000000 "))`)
	})
	b.Run("5000-file_diff", func(b *testing.B) {
		project := b.TempDir()
		for i := range 5000 {
			write(b, filepath.Join(project, fmt.Sprintf("pkg%02d/file%04d.go", i/100, i)), fmt.Sprintf("package old\n\nconst id = %d\n", i))
		}
		a, id := check(b, project, `run: "sed -i s/old/renamed/ */*.go"`)
		repeat(b, a, id, `const files = () => [...document.querySelectorAll("[data-testid=artifact]")].find((row) => row.textContent.includes("files"));
			const list = await timed(() => part("tab-artifacts").click(), files);
			return list + await timed(() => files().click(), () => part("diff")?.textContent.includes("renamed"))`)
		a.see("diff", "5,000")
	})
}
