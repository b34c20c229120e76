// Package gpu decides how WebKit draws the window. It links no GUI library, so that every build
// can report the choice.
package gpu

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// Switch is the environment variable that turns off WebKitGTK's DMA-BUF renderer, which draws a
// blank window on the proprietary NVIDIA driver.
const Switch = "WEBKIT_DISABLE_DMABUF_RENDERER"

// Choice is what Baton does about Switch, and why.
type Choice struct {
	Reason string
	set    bool
}

// Choose decides for the machine whose file system is root.
func Choose(root fs.FS) Choice {
	if value, ok := os.LookupEnv(Switch); ok {
		return Choice{Reason: fmt.Sprintf("You have set %s=%s, and Baton leaves it so.", Switch, value)}
	}
	if _, err := fs.Stat(root, "proc/driver/nvidia/version"); err == nil {
		return Choice{set: true, Reason: fmt.Sprintf(
			"The NVIDIA driver is loaded, so Baton turns off WebKit's DMA-BUF renderer. Set %s=0 to keep it on.", Switch)}
	}
	return Choice{Reason: "The NVIDIA driver for Linux is not loaded, so Baton leaves WebKit's DMA-BUF renderer alone."}
}

// Present reports whether the Linux machine whose file system is root has a graphics device. Without
// one WebKit emulates OpenGL, and a frame costs four times as much as painting it directly.
func Present(root fs.FS) bool {
	return slices.ContainsFunc([]string{"dev/dri/renderD*", "dev/nvidia[0-9]*", "dev/dxg"}, func(pattern string) bool {
		devices, _ := fs.Glob(root, pattern) // the patterns are well formed
		return len(devices) > 0
	})
}

// Apply carries the choice out. It must come before WebKit starts.
func (c Choice) Apply() error {
	if !c.set {
		return nil
	}
	return os.Setenv(Switch, "1")
}
