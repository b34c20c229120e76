//go:build desktop

// Package tray puts Baton's icon and its menu in the system's tray, on Linux and Windows.
package tray

// View is all that the tray shows.
type View struct {
	Waiting int
	Tooltip string
	Menu    [][]Entry // groups, with a line between them
}

// Entry is a line of the menu. Without Choose it is a caption.
type Entry struct {
	Title  string
	Choose func()
}
