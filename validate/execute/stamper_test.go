package execute

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"litscope/internal/testenv"
)

func TestAToolIncludesItsOwnLibraries(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs ELF")
	}
	paths := withLibraries(filepath.Join(testenv.LLVM(t, "19"), "opt"))
	if !slices.ContainsFunc(paths, func(path string) bool { return strings.Contains(path, "libLLVM") }) {
		t.Errorf("got %q", paths)
	}
}
