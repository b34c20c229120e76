//go:build desktop && !darwin

package tray

import (
	"runtime"

	"fyne.io/systray"
)

// Run shows each view in turn, and takes the icon down once there are no more. A click on the
// icon calls open.
func Run(views <-chan View, open func()) {
	if !reachable() {
		for range views { // the sender must not wait
		}
		return
	}
	runtime.LockOSThread() // Windows sends the icon's messages to the thread that made it
	systray.SetOnTapped(open)
	systray.Run(func() {
		show(<-views)
		go func() { // the menu is not offered until this function returns
			for view := range views {
				show(view)
			}
			systray.Quit()
		}()
	}, nil)
}

func show(view View) {
	systray.SetIcon(picture(view.Waiting))
	systray.SetTitle("Baton")
	systray.SetTooltip(view.Tooltip)
	systray.ResetMenu()
	for i, group := range view.Menu {
		if i > 0 {
			systray.AddSeparator()
		}
		for _, entry := range group {
			add(entry)
		}
	}
}

func add(entry Entry) {
	item := systray.AddMenuItem(entry.Title, "")
	if entry.Choose == nil {
		item.Disable()
		return
	}
	go func() {
		for range item.ClickedCh { // it closes when the menu is reset
			entry.Choose()
		}
	}()
}
