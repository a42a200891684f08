package ide

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestAFailedToolIsBlamedAndNotTheCheckThatItCutOff(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the tool here is a shell command")
	}
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	file := filepath.Join(t.TempDir(), "a.test")
	text := []byte("RUN: sh -c 'echo half; echo error: no such pass >&2; exit 1' | FileCheck %s\nCHECK-LABEL: whole\n")
	must(t, os.WriteFile(file, text, 0o666))
	var workspace Workspace
	_, _, err := workspace.Surround(file).Read(text).Run(t.Context(), nil, time.Minute)
	must(t, err)
	failures, err := workspace.Surround(file).Read(text).Failures(t.Context())
	must(t, err)
	if len(failures) != 1 || failures[0].Line != 1 || !strings.Contains(failures[0].Message, "error: no such pass") {
		t.Errorf("got %+v", failures)
	}
}
