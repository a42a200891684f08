package execute

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/store/results"
)

// findLit returns the command that starts lit, or nil. Versions of lit define different substitutions,
// so it prefers the one that the build tree's check targets run, then one among the tools, then the last by name on PATH.
func findLit(s *results.Setup) []string {
	if s.Lit != "" {
		return []string{s.Lit}
	}
	for _, folder := range corpus.Ancestors(s.Build) {
		if command := litOfTree(folder); command != nil {
			return command
		}
	}
	for _, folder := range slices.Concat(s.Bin, filepath.SplitList(os.Getenv("PATH"))) {
		versioned, _ := filepath.Glob(filepath.Join(folder, "lit-[0-9]*"))
		for _, name := range slices.Backward(append(versioned, "llvm-lit", "lit")) {
			if path := lookPath(name, folder); path != "" {
				return []string{path}
			}
		}
	}
	return nil
}

// litOfTree looks at the top of a build tree. A project outside LLVM's tree names its lit to CMake.
func litOfTree(folder string) []string {
	cache, _ := os.ReadFile(filepath.Join(folder, "CMakeCache.txt"))
	settings := map[string]string{}
	for line := range strings.Lines(string(cache)) { // NAME:TYPE=VALUE
		key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		name, _, _ := strings.Cut(key, ":")
		settings[name] = value
	}
	own := filepath.Join(folder, "bin", "llvm-lit")
	for _, script := range []string{settings["LLVM_EXTERNAL_LIT"], own, own + ".py"} {
		if _, err := os.Stat(script); err != nil {
			continue
		}
		if python := lookPath(cmp.Or(settings["Python3_EXECUTABLE"], settings["_Python3_EXECUTABLE"]), ""); python != "" {
			return []string{python, script}
		}
		return []string{script}
	}
	return nil
}
