//go:build linux && webdriver

package windowtest

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/app/desktop/memory"
	"baton/backend/service"
	"baton/backend/testrig"
)

var gallery = flag.String("gallery", "", "save a screenshot of every page in this `folder`")

// TestGallery has a subtest for each look, named as in light-en-1024x700.
func TestGallery(t *testing.T) {
	if *gallery == "" {
		t.Skip("it takes pictures, for the flag -gallery")
	}
	require.NoError(t, os.MkdirAll(*gallery, 0o750))
	env, project, pages := storefront(t)
	for theme, gtk := range map[string]string{"light": "Adwaita", "dark": "Adwaita:dark"} {
		for _, language := range []string{"en", "zh"} {
			for _, size := range [][2]int{{1024, 700}, {1920, 1080}} {
				look := fmt.Sprintf("%s-%s-%dx%d", theme, language, size[0], size[1])
				t.Run(look, func(t *testing.T) {
					require.NoError(t, memory.Open(testrig.Dirs(env).State).Update(func(w *memory.Window) { w.Width, w.Height = size[0], size[1] }))
					d := newDesktop(t)
					d.session = append(d.session, "GTK_THEME="+gtk, "LANGUAGE="+language)
					a := d.open(env)
					d.run("xdotool", "mousemove", "1919", "0")
					a.evaluate("await go.api.API.OpenProject(args[0])", nil, project)
					for _, page := range pages {
						a.evaluate(`location.hash = args[0]; await settled();
							for (const id of args[1] ?? []) (await shown(() => part(id))).click();
							await settled()`, nil, page.hash, page.clicks)
						d.run("import", "-window", d.awaitWindow("Baton"), filepath.Join(*gallery, page.name+"-"+look+".png"))
					}
					a.quit()
				})
			}
		}
	}
}

type page struct {
	name, hash string
	clicks     []string // test ids
}

// storefront works on an example project for a while, and returns the pages that show it.
func storefront(t *testing.T) (env []string, project string, pages []page) {
	home, err := os.MkdirTemp("", "code") //nolint:usetesting // the path is in the pictures, and the test's own is long
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	project = filepath.Join(home, "storefront")
	require.NoError(t, os.CopyFS(project, os.DirFS("testdata/storefront")))
	cart, err := os.ReadFile(filepath.Join(project, "cart.py"))
	require.NoError(t, err)
	edit := func(code, summary string) []testrig.Reply {
		change := testrig.Write("cart.py", strings.Replace(string(cart), "def total(lines):", code, 1))
		change.Reasoning = "Prices are whole cents, so this must stay in integers."
		return []testrig.Reply{testrig.Use("read", object{"file_path": "cart.py"}), change, paced(summary)}
	}
	discount := "def discounted(cents, percent):\n    return cents - cents * %s // 100\n\n\ndef total(lines):"
	shipping := fmt.Sprintf(strings.Replace(discount, "def total", "FREE_FROM = 5000\n\n\ndef shipping(cents):\n"+
		"    \"\"\"Orders of 50.00 or more ship free.\"\"\"\n    return 0 if cents >= FREE_FROM else 495\n\n\ndef total", 1), "min(percent, 100)")
	model := testrig.NewModel(t, testrig.Script{
		testrig.On("Plan the smallest change.", paced("## Plan\n\n1. Add one function to `cart.py`.\n2. Keep every amount in whole cents.\n3. Leave `total` as it is.")),
		testrig.On("Judge the code.", paced("The change is small, stays in integers and reads well. **Approved.**")),
		testrig.On("Look for abuse.", paced("A discount is capped at 100%, so no code can make a total negative. I found nothing else.")),
		testrig.On("Sum up the change.", paced("## Discount codes\n\nCheckout can now take a percentage off a cart.\n\n"+
			"| Cart | Discount | Total |\n|---|---|---|\n| 40.00 | 10% | 36.00 |\n| 40.00 | 150% | 0.00 |\n\nAmounts stay in whole cents.")),
		testrig.On("Find the cause.", paced("## Cause\n\n`total` accepts a **negative quantity**, so a line can reduce the price of the cart.\n\nRefuse quantities below 1 in `Line`.")),
		testrig.On("free shipping", edit(shipping, "I added `shipping`, which is free from 50.00 and costs 4.95 below that.")...),
		testrig.On("", edit(fmt.Sprintf(discount, "percent"), "I added `discounted`, which takes a percentage off an amount.")...).Only(3),
		testrig.On("", edit(fmt.Sprintf(discount, "min(percent, 100)"), "A discount is now capped at 100%.")...),
	})
	env = testrig.Env(t, model)
	drive := func(args ...string) (execution service.Execution) {
		printed := baton(env, append(args, "--json")...)
		require.NoError(t, json.NewDecoder(strings.NewReader(printed[max(strings.Index(printed, "{"), 0):])).Decode(&execution), printed)
		return execution
	}
	flow := func(name string) string { return filepath.Join(project, ".baton", "workflows", name+".yaml") }
	run := func(name, request string) service.Execution {
		return drive("run", flow(name), "--dir", project, "--input", request)
	}

	failed := run("release", "Release 1.4")
	done := run("ship", "Add discount codes to the cart")
	for len(done.Waiting) > 0 {
		done = drive("review", done.Waiting[0].ID, "accept")
	}
	require.Equal(t, "completed", done.Status)
	run("triage", "A cart's total went below zero")
	waiting := run("ship", "Offer free shipping from 50.00")
	require.Len(t, waiting.Waiting, 1)

	pages = []page{
		{"workbench", "#/", nil},
		{"board", "#/board", nil},
		{"executions", "#/executions", nil},
		{"workflow", "#/workflows/" + flow("ship"), nil},
		{"inspector", "#/workflows/" + flow("ship"), []string{"node-code"}},
		{"new-workflow", "#/workflows/new", nil},
		{"result", "#/executions/" + done.ID, nil},
		{"attempt", "#/executions/" + done.ID, []string{"attempt"}},
		{"artifacts", "#/executions/" + done.ID, []string{"tab-artifacts"}},
		{"tokens", "#/executions/" + done.ID, []string{"tab-tokens"}},
		{"compare", "#/executions/" + done.ID, []string{"tab-compare"}},
		{"documents", "#/documents", nil},
		{"failed", "#/executions/" + failed.ID, nil},
		{"waiting", "#/executions/" + waiting.ID, nil},
		{"reviews", "#/reviews/" + waiting.Waiting[0].ID, nil},
	}
	for _, part := range []string{"agents", "budgets", "guards", "prices", "project", "storage", "appearance"} {
		pages = append(pages, page{"settings-" + part, "#/settings/" + part, nil})
	}
	return env, project, append(pages, page{"palette", "#/", []string{"open-palette"}})
}

// paced gives attempts lengths that a timeline can show.
func paced(text string) testrig.Reply { return testrig.Reply{Text: text, PaceMS: 90} }
