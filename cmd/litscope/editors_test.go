package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"litscope/internal/testenv"
)

// TestEditors drives each real editor, headless and with the configuration that we
// ship, against this program. A script is named after the editor's program.
func TestEditors(t *testing.T) {
	editors, err := filepath.Abs("../../editors")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/editors",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			t := env.T().(testing.TB)
			env.Setenv("PROGRAM", testenv.Program(t, filepath.Base(t.Name())))
			env.Setenv("EDITORS", editors)
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("LITSCOPE_CACHE", filepath.Join(env.WorkDir, ".cache"))
			return nil
		},
	})
}
