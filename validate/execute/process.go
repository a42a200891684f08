package execute

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"litscope/validate/observe"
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

// findTool depends on each place where the tool is not, since one that appears there would be taken.
func (sh *shell) findTool(name string, env Environment) string {
	if strings.ContainsAny(name, "/"+string(filepath.Separator)) {
		sh.recorder.note(observe.Execute, sh.abs(name))
		return lookPath(sh.abs(name), "")
	}
	search, has := env["PATH"]
	if !has { // as after "env -i"
		search = sh.env["PATH"]
	}
	for _, folder := range filepath.SplitList(search) {
		path := filepath.Join(sh.abs(folder), name)
		sh.recorder.note(observe.Execute, path)
		if found := lookPath(path, ""); found != "" {
			return found
		}
	}
	return ""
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
	s.fatal = s.start(command)
	if s.fatal != nil {
		return exit{code: 127}
	}
	s.group = command.Process.Pid
	s.groups.add(s.group)
	// Reading first leaves little to wait for. A thread that waits in the kernel keeps the runtime polling.
	pipes.drain()
	err := command.Wait()
	s.groups.forgetEmpty()
	if command.ProcessState == nil {
		s.fatal = err
		return exit{code: 127}
	}
	return exit{command.ProcessState.ExitCode(), crashOf(command.ProcessState)}
}

func (r *runner) start(command *exec.Cmd) error {
	if r.observer == nil {
		r.recorder.Lost()
		return command.Start()
	}
	return r.observer.Start(command)
}

// groups are the process groups of one test that may still have members.
type groups struct {
	mu      sync.Mutex
	leaders []int
	killed  bool
}

func (g *groups) add(leader int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.killed {
		killGroup(leader)
		return
	}
	g.leaders = append(g.leaders, leader)
	guard(leftover{leftGroup, strconv.Itoa(leader)}, true)
}

// forgetEmpty drops the groups whose numbers the system is free to give to a stranger.
func (g *groups) forgetEmpty() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.leaders = slices.DeleteFunc(g.leaders, func(leader int) bool {
		if groupLives(leader) {
			return false
		}
		guard(leftover{leftGroup, strconv.Itoa(leader)}, false)
		return true
	})
}

// kill ends every group, and any that is added before reopen.
func (g *groups) kill() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, leader := range g.leaders {
		killGroup(leader)
		guard(leftover{leftGroup, strconv.Itoa(leader)}, false)
	}
	g.leaders, g.killed = nil, true
}

func (g *groups) reopen() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.killed = false
}

// A leftover is what would stay behind if this process were killed.
type leftover struct{ kind, name string }

const (
	leftGroup  = "group"
	leftFolder = "folder"
)
