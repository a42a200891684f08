package execute

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"litscope/store/results"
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
	sh.record(results.Dependency{Path: name, Tool: true, Search: search})
	return lookPath(name, search)
}

// external starts the stage's tool in a process group of its own.
func external(_ context.Context, s *stage) exit {
	var pipes excerptPipes
	defer pipes.close()
	stdout, stderr := pipes.to(s.stdout), pipes.to(s.stderr)
	s.fatal = pipes.err
	if s.fatal != nil {
		return exit{code: 127}
	}
	command := &exec.Cmd{
		Path: s.tool, Args: s.args, Dir: s.dir, Env: s.env.list(),
		Stdin: s.stdin, Stdout: stdout, Stderr: stderr, SysProcAttr: ownGroup(),
	}
	s.limits.apply(command)
	s.fatal = command.Start()
	if s.fatal != nil {
		return exit{code: 127}
	}
	s.groups.add(command.Process)
	// Reading first leaves little to wait for. A thread that waits in the kernel keeps the runtime polling.
	pipes.drain()
	err := command.Wait()
	s.groups.forgetIfEmpty(command.Process)
	if command.ProcessState == nil {
		s.fatal = err
		return exit{code: 127}
	}
	return exit{command.ProcessState.ExitCode(), crashOf(command.ProcessState)}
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
