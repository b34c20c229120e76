package dshworkflow

import "time"

// Stamp writes a time as dsh-workflow does.
func Stamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }
