package cli

import (
	"runtime/debug"
	"strings"
)

const release = "0.1.0"

// version is the release alone only if that tag was built, or sources that are in no repository.
var version = func() string {
	build, _ := debug.ReadBuildInfo()
	return versionOf(build)
}()

// versionOf adds the time and name of the commit, in an order by which package managers can sort.
func versionOf(build *debug.BuildInfo) string {
	vcs := map[string]string{}
	for _, setting := range build.Settings {
		vcs[setting.Key] = setting.Value
	}
	if vcs["vcs.revision"] == "" || build.Main.Version == "v"+release {
		return release
	}
	committed := strings.NewReplacer("-", "", ":", "", "T", "", "Z", "").Replace(vcs["vcs.time"])
	return release + "+" + committed + "." + vcs["vcs.revision"][:7] + when(vcs["vcs.modified"] == "true", ".modified")
}
