//go:build desktop && !windows

package main

import "baton/app/desktop"

func init() { window = desktop.Run }
