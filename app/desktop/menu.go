//go:build desktop

package desktop

import (
	goruntime "runtime"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"baton/app/desktop/memory"
	"baton/backend/service"
)

const onMac = goruntime.GOOS == "darwin"

// menuBar names the page's commands by the ids of its src/shell/AppCommands.tsx.
func (w *window) menuBar() *menu.Menu {
	in := w.language()
	item := func(parent *menu.Menu, title string, shortcut *keys.Accelerator, choose func()) {
		parent.AddText(in.Say(title), shortcut, func(*menu.CallbackData) { choose() })
	}
	command := func(id string) func() { return func() { runtime.EventsEmit(w.wails(), "command", id) } }

	bar := menu.NewMenu()
	if onMac {
		bar.Append(menu.AppMenu())
	}
	file := bar.AddSubmenu(in.Say("File"))
	item(file, "New Workflow", keys.CmdOrCtrl("n"), command("new"))
	item(file, "Open Workflow…", keys.CmdOrCtrl("o"), command("open"))
	item(file, "Import Workflow…", nil, command("import"))
	item(file, "Choose Project Folder…", keys.Combo("o", keys.CmdOrCtrlKey, keys.ShiftKey), command("folder"))
	file.AddSeparator()
	item(file, "Settings", keys.CmdOrCtrl(","), command("settings"))
	if onMac { // its own menus hold Quit, and without them it has no copy and paste
		item(file, "Close Window", keys.CmdOrCtrl("w"), func() { runtime.Hide(w.wails()) })
		bar.Append(menu.EditMenu())
	} else {
		item(file, "Close Window", keys.CmdOrCtrl("w"), func() { runtime.Quit(w.wails()) })
		item(file, "Quit", keys.CmdOrCtrl("q"), w.quit)
	}

	places := bar.AddSubmenu(in.Say("Go"))
	item(places, "Command Palette…", keys.CmdOrCtrl("k"), command("palette"))
	places.AddSeparator()
	item(places, "Workbench", keys.CmdOrCtrl("1"), command("workbench"))
	item(places, "Reviews", keys.CmdOrCtrl("2"), command("reviews"))
	item(places, "Executions", keys.CmdOrCtrl("3"), command("executions"))
	places.AddSeparator()
	item(places, "Back", keys.CmdOrCtrl("["), command("back"))
	item(places, "Forward", keys.CmdOrCtrl("]"), command("forward"))
	if onMac {
		bar.Append(menu.WindowMenu())
	}
	return bar
}

// useLanguage follows the page's choice, and returns the language that this gives.
func (w *window) useLanguage(preferred string) (string, error) {
	before := w.language()
	err := w.memory.Update(func(m *memory.Window) { m.Language = preferred })
	if w.language() != before {
		w.heed(service.Change{})
		if goruntime.GOOS != "linux" { // where Wails cannot replace the menu bar of an open window
			runtime.MenuSetApplicationMenu(w.wails(), w.menuBar())
		}
	}
	return string(w.language()), err
}
