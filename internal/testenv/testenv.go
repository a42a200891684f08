// Package testenv finds what some tests need beyond Go. Where it is missing a
// test skips, except in CI, which must run every test.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Program returns the path of the first of the named programs that is installed.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	missing(t, strings.Join(names, " or "))
	return ""
}

// LLVM returns the folder of the programs of an LLVM release, such as "19".
func LLVM(t testing.TB, release string) string {
	t.Helper()
	return output(t, Program(t, "llvm-config-"+release), "--bindir")
}

// Data returns the folder of a public data set, such as "llvm-19", from the
// folder that LITSCOPE_DATA names. Tests must not write there.
func Data(t testing.TB, name string) string {
	t.Helper()
	shared := os.Getenv("LITSCOPE_DATA")
	if shared == "" {
		missing(t, "the data sets, in the folder that LITSCOPE_DATA names")
	}
	Program(t, "zstd")
	return output(t, filepath.Join(shared, "tools", "unpack"), name)
}

func output(t testing.TB, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).Output()
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return strings.TrimSpace(string(out))
}

// missing looks for a variable of .ci/run's own: on another project's CI, a
// machine with only Go must still pass.
func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("LITSCOPE_TEST_ALL") != "" {
		t.Fatalf("needs %s, and LITSCOPE_TEST_ALL forbids skipping", what)
	}
	t.Skipf("needs %s", what)
}
