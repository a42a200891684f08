package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// faultySuite is a corpus in which every test has one check to fix, and one line with the current mark.
type faultySuite struct {
	*testing.T
	root, cache string
	mark        int
}

const suiteSize = 60

func newFaultySuite(t *testing.T) *faultySuite {
	s := &faultySuite{T: t, root: t.TempDir(), cache: t.TempDir()}
	s.rewrite()
	return s
}

func (s *faultySuite) text(colon string) string {
	return fmt.Sprintf("; RUN: sleep 0.002\n; RUN: echo one two | FileCheck %%s\n; CHECK: one\n; CHECK-SAME%s two\n; MARK%d\n%s",
		colon, s.mark, strings.Repeat("%a = add i32 %b, 1\n", 1000))
}

func (s *faultySuite) rewrite() {
	s.mark++
	for i := range suiteSize {
		if err := os.WriteFile(filepath.Join(s.root, fmt.Sprint(i, ".ll")), []byte(s.text("")), 0o666); err != nil {
			s.Fatal(err)
		}
	}
}

func (s *faultySuite) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = s.root, append(os.Environ(), "LITSCOPE_CACHE="+s.cache, "TMPDIR="+s.cache)
	return command
}

func (s *faultySuite) checkAnswer(after string, prefix ...string) {
	s.Helper()
	argv := append(prefix, "litscope", "refs", "-l", fmt.Sprint("MARK", s.mark))
	if out, err := s.command(argv[0], argv[1:]...).Output(); err != nil || bytes.Count(out, []byte("\n")) != suiteSize {
		s.Fatalf("after %s: %v\n%s", after, err, out)
	}
}

// strays lists the processes that were started for this suite.
func (s *faultySuite) strays() (commands []string) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if environment, _ := os.ReadFile(process + "/environ"); bytes.Contains(environment, []byte(s.cache)) {
			line, _ := os.ReadFile(process + "/cmdline")
			commands = append(commands, string(line))
		}
	}
	return commands
}

func TestAKillAtAnyMomentHarmsNothing(t *testing.T) {
	const kills = 50 // of each
	for i, line := range []string{"index", "watch", "run", "audit --fix"} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			s, random := newFaultySuite(t), rand.New(rand.NewPCG(uint64(i), 0))
			lifetime, started := 100*time.Millisecond, time.Now()
			if line != "watch" {
				s.command("litscope", strings.Fields(line)...).Run()
				lifetime = time.Since(started)
			}
			for range kills {
				s.rewrite()
				victim := s.command("litscope", strings.Fields(line)...)
				if err := victim.Start(); err != nil {
					t.Fatal(err)
				}
				time.Sleep(time.Duration(random.Int64N(int64(lifetime))))
				victim.Process.Kill()
				victim.Wait()
				s.checkAnswer("a kill")
				for i := range suiteSize {
					if text, _ := os.ReadFile(filepath.Join(s.root, fmt.Sprint(i, ".ll"))); string(text) != s.text("") && string(text) != s.text(":") {
						t.Fatalf("%d.ll is damaged:\n%.200s", i, text)
					}
				}
			}
			if out, err := s.command("litscope", "run").CombinedOutput(); err != nil {
				t.Errorf("a run after the kills: %v\n%s", err, out)
			}
			for deadline := time.Now().Add(10 * time.Second); len(s.strays()) > 0; time.Sleep(50 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatalf("left behind: %q", s.strays())
				}
			}
		})
	}
}

func TestAFullDiskChangesNoAnswer(t *testing.T) {
	s := newFaultySuite(t)
	for _, blocks := range []int{0, 1, 64, 1000, 0, 64} { // how large a file may grow
		s.rewrite()
		s.checkAnswer(fmt.Sprint("a limit of ", blocks), "sh", "-c", fmt.Sprintf(`ulimit -f %d; exec "$@"`, blocks), "sh")
	}
	s.checkAnswer("room is made")
	if left, _ := filepath.Glob(filepath.Join(s.cache, "*/*.tmp")); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}
