//go:build linux && webdriver

package windowtest

import (
	"fmt"
	"testing"

	"baton/backend/testrig"
)

// WebKit has its own rules for the clipboard and for the menu key outside a text field.
func TestEditsAWorkflowByKeyboard(t *testing.T) {
	d := newDesktop(t)
	a := d.open(testrig.BareEnv(t))
	a.evaluate(`location.hash = "#/workflows/template:fix-until-green"`, nil)
	a.click("node-coder")
	a.await(`document.querySelector("[data-testid=node-id]").value`, "^coder$")
	d.run("xdotool", "windowfocus", "--sync", d.awaitWindow("Baton"), "key", "ctrl+c", "ctrl+v")
	a.see("node-coder_2", "Coder")
	d.run("xdotool", "key", "ctrl+e", "shift+F10")
	a.see("yaml", "coder_2:")
	a.await(`document.querySelector("[role=menu]").innerText`, "Duplicate")
	d.screenshot("editor")
}

// BenchmarkWindowEdit times a key typed in the inspector until the node on the canvas shows it.
func BenchmarkWindowEdit(b *testing.B) {
	for _, size := range [][2]int{{10, 20}, {25, 40}} {
		b.Run(fmt.Sprint(size[0]*size[1], "_nodes"), func(b *testing.B) {
			a := newDesktop(b).open(testrig.BareEnv(b))
			a.evaluate(`location.hash = "#/workflows/" + encodeURIComponent(args[0])`, nil, graph(b, size[0], size[1]))
			a.click("node-n0_0")
			a.click("key-name")
			var times []float64
			for b.Loop() {
				times = append(times, a.time(`await sleep(200); return timed(
					() => document.execCommand("insertText", false, "x"),
					() => part("node-n0_0").textContent.includes(part("key-name").value))`))
			}
			report(b, times)
		})
	}
}
