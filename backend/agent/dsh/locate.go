package dsh

import (
	"os/exec"
	"path/filepath"

	"baton/backend/process"
)

// locateCommand returns command, or dsh if it is empty, with the program's full path. Its error names the
// places tried; Remedy says what to do.
func locateCommand(env, command []string) ([]string, error) {
	if len(command) == 0 {
		command = []string{"dsh"}
	}
	program, err := process.LookPath(env, command[0])
	if err != nil {
		return nil, err
	}
	return append([]string{program}, command[1:]...), nil
}

// Bundled returns the command inside DSH's desktop app, or "" if that is not installed.
func Bundled(env []string) string {
	const app, command = "DeepSeek Harness", "runtime/cli/bin/dsh"
	for _, path := range []string{
		filepath.Join(process.Getenv(env, "HOME"), "Applications", app+".app/Contents/Resources", command),
		filepath.Join("/Applications", app+".app/Contents/Resources", command),
		filepath.Join(process.Getenv(env, "LOCALAPPDATA"), "Programs", app, "resources", command+".cmd"),
		filepath.Join(process.Getenv(env, "ProgramFiles"), app, "resources", command+".cmd"),
		filepath.Join("/opt", app, "resources", command),
	} {
		if _, err := exec.LookPath(path); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// Remedy says what to do when DSH is not found.
func Remedy(env []string) string {
	if bundled := Bundled(env); bundled != "" {
		return "DSH's desktop app has one: in Baton's settings, set the agent's command to " + bundled + "."
	}
	// Without the date, npm takes later plugins, with which this host crashes as it starts.
	return "Install DeepSeek Harness with `npm install -g @deepseek-ai/dsh@0.1.0-rc.8 --before=2026-08-21`, or give its command in Baton's settings."
}
