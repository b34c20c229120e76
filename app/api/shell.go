package api

import (
	"fmt"
	"net/url"
	"slices"
)

// Shell is what only a window can do. Under `baton serve` it is the zero value.
type Shell struct {
	PickFolder  func(title string) (string, error)
	PickFiles   func(title string, multiple bool) ([]string, error)
	UseLanguage func(preferred string) (string, error)
	OpenURL     func(url string)
	PickSave    func(title, name string) (string, error) // "" if the person cancels; it asks before replacing a file
	Open        func(path string) error                  // in the program that the system has for it
	Reveal      func(path string) error                  // selected, in the file manager
}

var errNoWindow = &Error{Message: "Only Baton's window can do that.", Refused: true}

// PickFolder shows the system's folder dialog. It returns "" if the person cancels.
func (a *API) PickFolder(title string) (string, error) {
	if a.shell.PickFolder == nil {
		return "", errNoWindow
	}
	return answer(a.shell.PickFolder(title))
}

// PickFiles shows the system's file dialog. It returns no paths if the person cancels.
func (a *API) PickFiles(title string, multiple bool) ([]string, error) {
	if a.shell.PickFiles == nil {
		return nil, errNoWindow
	}
	paths, err := a.shell.PickFiles(title, multiple)
	return answer(append([]string{}, paths...), err)
}

// OpenURL opens a web or mail link outside the window. Agents write links, and any other scheme
// could start a program.
func (a *API) OpenURL(link string) error {
	parsed, err := url.Parse(link)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, parsed.Scheme) {
		return &Error{Message: fmt.Sprintf("Baton opens only http, https and mailto links, not %q.", link), Refused: true}
	}
	if a.shell.OpenURL == nil {
		return errNoWindow
	}
	a.shell.OpenURL(link)
	return nil
}
