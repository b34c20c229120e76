// Baton runs workflows of AI agents in a project folder. Alone it opens its window; with
// arguments it runs a command.
package main

import (
	"os"

	"baton/app/cli"
)

// window stays nil in a headless build, which leaves window.go out.
var window cli.Window

func main() {
	os.Exit(cli.Main(os.Args[1:], window))
}
