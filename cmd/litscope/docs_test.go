package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"litscope/corpus"
	"litscope/internal/testenv"
	"litscope/validate/audit"
)

const checkout = "../.."

// A page is one of the manual's, or the README.
type page struct{ name, text string }

func pages(t *testing.T) (all []page) {
	paths, _ := filepath.Glob(checkout + "/docs/*.md")
	for _, path := range append(paths, checkout+"/README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, page{filepath.Base(path), strings.ReplaceAll(string(text), "\r", "")})
	}
	return all
}

// captured returns the first group of each match of a regex.
func captured(regex, text string) (groups []string) {
	for _, match := range regexp.MustCompile(regex).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

// blocks returns the fenced blocks whose language matches a regex.
func (p page) blocks(language string) []string {
	return captured("(?ms)^```"+language+"\n(.*?)^```$", p.text)
}

// A sandbox is a folder with a copy of the examples.
type sandbox string

func newSandbox(t *testing.T) sandbox {
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "examples"), os.DirFS(checkout+"/examples")); err != nil {
		t.Fatal(err)
	}
	return sandbox(folder)
}

func (s sandbox) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = string(s), append(os.Environ(), "LITSCOPE_CACHE="+filepath.Join(string(s), ".cache"))
	return command
}

// TestTheManualsSessions runs each "$ " line of a console block, in a copy of the
// examples, and compares what it prints. A line "..." stands for any lines, and times are free.
func TestTheManualsSessions(t *testing.T) {
	shell := testenv.Program(t, "sh")
	seconds := regexp.MustCompile(`[0-9.]+ s\b`)
	for _, page := range pages(t) {
		for _, block := range page.blocks("console") {
			t.Run(page.name, func(t *testing.T) {
				t.Parallel()
				if strings.Contains(block, "llvm-19") {
					testenv.LLVM(t, "19")
				}
				folder := newSandbox(t)
				for _, exchange := range strings.Split("\n"+block, "\n$ ")[1:] {
					line, shown, _ := strings.Cut(exchange, "\n")
					out, _ := folder.command(shell, "-c", line).CombinedOutput()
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

func TestTheManualsFilesOpen(t *testing.T) {
	for _, page := range pages(t) {
		for _, block := range page.blocks("toml") {
			root := t.TempDir()
			os.WriteFile(filepath.Join(root, corpus.SettingsFile), []byte(block), 0o666)
			c, err := corpus.Open(root)
			if err == nil {
				err = audit.CheckSettings(c)
			}
			if err != nil || len(c.Settings.Tests) == 0 {
				t.Errorf("%s: %v in\n%s", page.name, err, block)
			}
		}
		for _, block := range captured("(?m)^```json\n(\\{\"version\".*)", page.text) {
			path := filepath.Join(t.TempDir(), "baseline.json")
			os.WriteFile(path, []byte(block), 0o666)
			if _, err := audit.OpenBaseline(path, false); err != nil {
				t.Errorf("%s: %v", page.name, err)
			}
		}
	}
}
