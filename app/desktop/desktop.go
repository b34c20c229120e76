//go:build desktop

// Package desktop is the window: it binds the API to the front end, and gives it the system's
// dialogs, menus, tray and notifications. However the window ends, the service is closed first, so that no
// agent outlives it.
package desktop

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/options/windows"

	"baton/app/api"
	"baton/app/desktop/gpu"
	"baton/app/desktop/icon"
	"baton/app/desktop/memory"
	"baton/backend/paths"
	"baton/backend/service"
	"baton/frontend"
)

const quitPatience = time.Second

// Run opens the window, and returns once the person has closed it or ctx has ended.
func Run(ctx context.Context, dirs paths.Dirs) (err error) {
	// Wails ends a second launch abruptly, so that must start no work by itself. With no folder yet, this is the first.
	lock := flock.New(filepath.Join(dirs.Data, "window.lock"))
	defer func() { _ = lock.Close() }()
	first, unknown := lock.TryLock()
	svc, err := service.Open(ctx, service.Options{Dirs: dirs, LoginShell: true, Resident: first || unknown != nil})
	if err != nil {
		return rescue(ctx, dirs, err)
	}
	closeService := sync.OnceValue(svc.Close)
	defer func() { err = errors.Join(err, closeService()) }()

	// Wails ends its loop on a signal, but not on SIGHUP, during start-up or under an open dialog.
	defer context.AfterFunc(ctx, func() {
		if err := closeService(); err != nil {
			log.Fatal(err)
		}
		time.Sleep(quitPatience)
		os.Exit(0)
	})()

	if err := gpu.Choose(os.DirFS("/")).Apply(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	w := newWindow(svc, memory.Open(dirs.State))
	defer w.tray.Wait() // or Windows goes on showing the icon
	defer cancel()
	return show(appOptions(ctx, w, dirs))
}

func appOptions(ctx context.Context, w *window, dirs paths.Dirs) *options.App {
	last, state := w.memory.Window(), options.Normal
	if last.Maximized {
		state = options.Maximised
	}
	drawing := linux.WebviewGpuPolicyNever
	if gpu.Present(os.DirFS("/")) {
		drawing = linux.WebviewGpuPolicyOnDemand
	}
	return &options.App{
		Title: "Baton",
		Width: last.Width, Height: last.Height, MinWidth: memory.MinWidth, MinHeight: memory.MinHeight, WindowStartState: state,
		Menu:        w.menuBar(),
		AssetServer: &assetserver.Options{Assets: frontend.Assets()},
		Bind: []any{api.New(ctx, w.svc, api.Shell{
			PickFolder: w.pickFolder, PickFiles: w.pickFiles, OpenURL: w.openURL, PickSave: w.pickSave, Open: openPath, Reveal: reveal, UseLanguage: w.useLanguage,
		})},
		OnStartup:         func(wails context.Context) { w.start(ctx, wails) },
		OnBeforeClose:     func(context.Context) bool { return w.stays(ctx) },
		HideWindowOnClose: onMac, // the Dock brings it back
		SingleInstanceLock: &options.SingleInstanceLock{
			UniqueId:               fmt.Sprintf("baton-%.8x", sha256.Sum256([]byte(dirs.Data))), // one window for each database
			OnSecondInstanceLaunch: func(options.SecondInstanceData) { w.raise() },
		},
		DragAndDrop:              &options.DragAndDrop{EnableFileDrop: true},
		EnableDefaultContextMenu: true, // to copy and paste
		Linux:                    &linux.Options{ProgramName: "baton", Icon: icon.PNG(0), WebviewGpuPolicy: drawing},
		Mac:                      &mac.Options{},
		Windows:                  &windows.Options{WebviewUserDataPath: dirs.Cache},
	}
}

// show is wails.Run, which panics when it cannot reach a display.
func show(app *options.App) (err error) {
	defer func() {
		if cause := recover(); fmt.Sprint(cause) == "failed to init GTK" {
			err = &service.InputError{Message: "There is no display to open the window on. " +
				"Run Baton in a desktop session, or use `baton serve` and a browser."}
		} else if cause != nil {
			panic(cause)
		}
	}()
	return wails.Run(app)
}
