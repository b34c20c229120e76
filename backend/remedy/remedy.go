// Package remedy says what to do about the faults of a disk, which any operation can meet.
package remedy

import (
	"slices"
	"strings"
)

// faults are known by their words, since they come from the system, from SQLite and from git's output alike.
var faults = []struct {
	signs  []string
	advice string
}{
	{
		[]string{
			"no space left on device", "not enough space on the disk", "disk is full", "disk quota exceeded", "out of diskspace",
			// These name no cause: SQLite cannot grow its shared memory, and git cannot fill a file that it has made.
			"disk i/o error (4874)", "read-tree: error: unable to write file", "unable to write new index file",
		},
		"The disk is full. Free some space and try again; what Baton had recorded is safe.",
	},
	{
		[]string{"read-only file system", "readonly database", "media is write protected"},
		"The disk is read-only. Make it writable and try again; what Baton had recorded is safe.",
	},
	{
		[]string{"disk image is malformed", "file is not a database", "malformed database schema"},
		"Baton's database is damaged. Close Baton and run `baton storage restore`, which keeps the damaged file and goes back to the latest backup.",
	},
}

// Add follows an error's message with its remedy, if it tells of such a fault and has none yet.
func Add(message string) string {
	lower := strings.ToLower(message)
	for _, fault := range faults {
		if !strings.Contains(message, fault.advice) && slices.ContainsFunc(fault.signs, func(sign string) bool { return strings.Contains(lower, sign) }) {
			return strings.TrimRight(message, ".\n") + ". " + fault.advice
		}
	}
	return message
}
