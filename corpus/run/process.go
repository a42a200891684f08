package run

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// lookPath finds a program in the folders of a PATH, or returns "".
func lookPath(name, search string) string {
	if filepath.IsAbs(name) {
		path, _ := exec.LookPath(name)
		return path
	}
	for _, folder := range filepath.SplitList(search) {
		if !filepath.IsAbs(folder) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path
		}
	}
	return ""
}

func (sh *shell) findTool(name string, env Environment) string {
	search := env["PATH"]
	if strings.ContainsAny(name, "/"+string(filepath.Separator)) {
		name, search = sh.abs(name), ""
	}
	sh.record(Dependency{Path: name, Tool: true, Search: search})
	return lookPath(name, search)
}

// external starts the program at path in a process group of its own.
func external(path string) program {
	return func(_ context.Context, s *stage) exit {
		command := &exec.Cmd{
			Path: path, Args: s.args, Dir: s.dir, Env: s.env.list(),
			Stdin: s.stdin, Stdout: s.stdout, Stderr: s.stderr, SysProcAttr: ownGroup(),
		}
		s.limits.apply(command)
		if s.fatal = command.Start(); s.fatal != nil {
			return exit{code: 127}
		}
		s.groups.add(command.Process)
		err := command.Wait()
		s.groups.forgetIfEmpty(command.Process)
		if command.ProcessState == nil {
			s.fatal = err
			return exit{code: 127}
		}
		return exit{command.ProcessState.ExitCode(), crashOf(command.ProcessState)}
	}
}

// groups are the process groups of one test that may still have members.
type groups struct {
	mu      sync.Mutex
	leaders []*os.Process
	killed  bool
}

func (g *groups) add(leader *os.Process) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.leaders = append(g.leaders, leader); g.killed {
		killGroup(leader)
	}
}

// forgetIfEmpty drops a group whose number the system is free to give to a stranger.
func (g *groups) forgetIfEmpty(leader *os.Process) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !groupLives(leader) {
		g.leaders = slices.DeleteFunc(g.leaders, func(p *os.Process) bool { return p == leader })
	}
}

// kill ends every group, and any that is added later.
func (g *groups) kill() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, leader := range g.leaders {
		killGroup(leader)
	}
	g.leaders, g.killed = nil, true
}
