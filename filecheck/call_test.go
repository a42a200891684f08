package filecheck

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"litscope/internal/testenv"
)

// A call is one use of FileCheck, on the files "check" and, as standard input, input.
type call struct {
	environment  string
	flags        []string
	check, input string
}

type verdict struct {
	Status int
	Stderr string
}

// diff is empty if the verdicts are the same.
func (v verdict) diff(got verdict) string {
	text := func(v verdict) string { return fmt.Sprintf("status %d\n%s", v.Status, v.Stderr) }
	return udiff.Unified("want", "got", text(v), text(got))
}

func (c call) args() []string { return append([]string{"check"}, c.flags...) }

func (c call) ours(t testing.TB) verdict {
	var stderr bytes.Buffer
	command := Command{Name: "FileCheck", Args: c.args(), Stdout: new(bytes.Buffer), Stderr: &stderr,
		Getenv: func(name string) string { return map[string]string{"FILECHECK_OPTS": c.environment}[name] },
		ReadFile: func(path string) ([]byte, error) {
			if path == "-" {
				return []byte(c.input), nil
			} else if path != "check" {
				return nil, errors.New("no such file or directory")
			}
			return []byte(c.check), nil
		}}
	return verdict{command.Run(t.Context()), stderr.String()}
}

// reference returns a function that runs a call through LLVM's FileCheck.
func reference(t *testing.T) func(call) verdict {
	program, dir := testenv.Program(t, "FileCheck-22"), t.TempDir()
	return func(c call) verdict {
		if err := os.WriteFile(filepath.Join(dir, "check"), []byte(c.check), 0o666); err != nil {
			t.Fatal(err)
		}
		var stderr bytes.Buffer
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second) // some back-references keep it busy for many minutes
		defer cancel()
		command := exec.CommandContext(ctx, program, c.args()...)
		command.Args[0], command.Dir, command.Stdin, command.Stderr = "FileCheck", dir, strings.NewReader(c.input), &stderr
		command.Env = []string{"FILECHECK_OPTS=" + c.environment, "LLVM_DISABLE_SYMBOLIZATION=1"}
		if err := command.Run(); command.ProcessState == nil {
			t.Fatal(err)
		}
		return verdict{command.ProcessState.ExitCode(), stderr.String()}
	}
}
