//go:build desktop

package desktop

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/windows"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"baton/app/desktop/icon"
	"baton/app/desktop/memory"
	"baton/app/desktop/words"
	"baton/backend/paths"
	"baton/backend/remedy"
	"baton/backend/service"
)

// rescue says in a dialog why Baton cannot open, since a launcher shows no standard error. If the
// database is damaged it offers the backup, and with that restored it starts Baton anew.
func rescue(ctx context.Context, dirs paths.Dirs, cause error) error {
	in := words.Choose(memory.Open(dirs.State).Window().Language)
	outcome := make(chan error, 1)
	converse := func(wails context.Context) {
		defer runtime.Quit(wails)
		err := cause
		if damage, ok := errors.AsType[*service.DamagedError](cause); ok {
			if yes, _ := confirm(wails, in, in.Say("Restore the database?"), offer(in, damage), in.Say("Restore")); !yes {
				outcome <- cause
				return
			}
			_, err = service.RestoreDatabase(ctx, dirs)
		}
		if err != nil {
			_, _ = runtime.MessageDialog(wails, runtime.MessageDialogOptions{ // standard error gets it too
				Type: runtime.ErrorDialog, Title: in.Say("Baton cannot open"), Message: remedy.Add(err.Error()),
			})
		}
		outcome <- err
	}
	defer context.AfterFunc(ctx, func() { os.Exit(1) })() // Wails ignores a signal under an open dialog
	if show(&options.App{
		Title: "Baton", StartHidden: true,
		AssetServer: &assetserver.Options{Handler: http.HandlerFunc(blankPage)},
		OnDomReady:  func(wails context.Context) { go converse(wails) },
		Linux:       &linux.Options{ProgramName: "baton", Icon: icon.PNG(0), WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Windows:     &windows.Options{WebviewUserDataPath: dirs.Cache},
	}) != nil || len(outcome) == 0 {
		return cause
	}
	if err := <-outcome; err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	return exec.Command(program).Start() //nolint:noctx // Wails runs once in a process, and the next outlives this one
}

func blankPage(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, "<html><head></head><body></body></html>")
}

func offer(in words.Language, damage *service.DamagedError) string {
	question := in.Say("There is no backup. Start with an empty database?")
	if !damage.Backup.IsZero() {
		question = in.Say("Go back to the backup of %s? What Baton recorded after that will be missing.", damage.Backup.Format("2006-01-02 15:04"))
	}
	return damage.Cause + "\n\n" + question + "\n\n" + in.Say("The damaged file is kept, and your projects are not touched.")
}
