//go:build desktop

package main

import "baton/app/desktop"

func init() { window = desktop.Run }
