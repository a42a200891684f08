// Package version names the build.
package version

import "runtime/debug"

// release is set by release/build.
var release = "development"

// String returns the release and, where the build recorded it, the commit.
func String() string {
	version := release
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				version += " (commit " + setting.Value[:min(12, len(setting.Value))] + ")"
			} else if setting.Key == "vcs.modified" && setting.Value == "true" {
				version += " with changes"
			}
		}
	}
	return version
}
