package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"litscope/corpus/testenv"
)

// TestTheManualsCommands runs each "$ " line of a console block in the manual, in a copy of the
// examples, and compares what it prints. A line "..." stands for any lines, and times are free.
func TestTheManualsCommands(t *testing.T) {
	shell := testenv.Program(t, "sh")
	pages, _ := filepath.Glob("../../docs/*.md")
	seconds := regexp.MustCompile(`[0-9.]+ s\b`)
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			t.Run(filepath.Base(page), func(t *testing.T) {
				t.Parallel()
				if strings.Contains(block[1], "llvm-19") {
					testenv.LLVM(t, "19")
				}
				folder := t.TempDir()
				if err := os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../../examples")); err != nil {
					t.Fatal(err)
				}
				for _, exchange := range strings.Split("\n"+block[1], "\n$ ")[1:] {
					line, shown, _ := strings.Cut(exchange, "\n")
					command := exec.Command(shell, "-c", line)
					command.Dir, command.Env = folder, append(os.Environ(), "LITSCOPE_CACHE="+filepath.Join(folder, ".cache"))
					out, _ := command.CombinedOutput()
					got, want := seconds.ReplaceAllString(string(out), "N s"), seconds.ReplaceAllString(shown, "N s")
					got, want = strings.TrimSpace(got)+"\n", strings.TrimSpace(want)+"\n"
					if !regexp.MustCompile(`\A` + strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`+"\n", `(.*\n)*`) + `\z`).MatchString(got) {
						t.Errorf("$ %s (-shown +printed):\n%s", line, cmp.Diff(want, got))
					}
				}
			})
		}
	}
}
