package api

import (
	"encoding/base64"

	"baton/backend/service"
)

// Download is a file for the browser to save.
type Download struct {
	Name string `json:"name"`
	Data string `json:"data"` // base64
}

// SaveAs asks where to save a version or one of its files. It returns the place, or "" if the person cancels.
func (a *API) SaveAs(title string, ref service.FileRef) (string, error) {
	name, err := a.svc.FileName(a.ctx, ref)
	if err != nil {
		return "", failure(err)
	}
	return a.save(title, name, func(path string) error { return a.svc.SaveAs(a.ctx, ref, path) })
}

func (a *API) save(title, name string, write func(path string) error) (string, error) {
	if a.shell.PickSave == nil {
		return "", errNoWindow
	}
	path, err := a.shell.PickSave(title, name)
	if err != nil || path == "" {
		return "", failure(err)
	}
	return answer(path, write(path))
}

// Download stands in for SaveAs and OpenFile where there is no window.
func (a *API) Download(ref service.FileRef) (Download, error) {
	file, err := a.svc.Download(a.ctx, ref)
	return answer(Download{file.Name, base64.StdEncoding.EncodeToString(file.Data)}, err)
}

// OpenFile opens a version or one of its files in its own program, and a script as text. What could
// only be run is shown in its folder instead, and then it returns false.
func (a *API) OpenFile(ref service.FileRef) (bool, error) {
	if a.shell.Open == nil {
		return false, errNoWindow
	}
	switch path, passive, err := a.svc.LocatePassive(a.ctx, ref); {
	case err != nil:
		return false, failure(err)
	case passive:
		return answer(true, a.shell.Open(path))
	default:
		return answer(false, a.shell.Reveal(path))
	}
}

// ShowFile shows a version or one of its files in the file manager.
func (a *API) ShowFile(ref service.FileRef) error {
	return a.reveal(func() (string, error) { return a.svc.Locate(a.ctx, ref) })
}

// ShowExecution shows the folder that an execution works in.
func (a *API) ShowExecution(id string) error {
	return a.reveal(func() (string, error) { return a.svc.ExecutionFolder(a.ctx, id) })
}

// ShowCopy shows the copy of the project in which a node works.
func (a *API) ShowCopy(id, node string) error {
	return a.reveal(func() (string, error) { return a.svc.CopyFolder(a.ctx, id, node) })
}

func (a *API) reveal(locate func() (string, error)) error {
	if a.shell.Reveal == nil {
		return errNoWindow
	}
	path, err := locate()
	if err == nil {
		err = a.shell.Reveal(path)
	}
	return failure(err)
}

func (a *API) SavedCopies(ref service.FileRef) ([]string, error) {
	return answer(a.svc.SavedCopies(a.ctx, ref))
}

func (a *API) AcceptCopies(review string, ref service.FileRef) (string, error) {
	return answer(a.svc.AcceptCopies(a.ctx, review, ref))
}
