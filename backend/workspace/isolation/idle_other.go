//go:build !linux

package isolation

// idle cannot tell here whether a process still has a hold on the copy, so none is handed on.
func (c *Copy) idle() bool { return false }
