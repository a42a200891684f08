//go:build unix

// Package detach starts processes that outlive the command that starts them.
package detach

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Start starts a command that also outlives the terminal.
func Start(command *exec.Cmd) error {
	return start(command, &syscall.SysProcAttr{Setsid: true})
}

// StartIdle starts a command that gets the processors only when nothing else wants them.
// It stays in this session, since Linux shares them out between sessions before it looks at priorities.
func StartIdle(command *exec.Cmd) error {
	const lowest = 19
	err := start(command, &syscall.SysProcAttr{Setpgid: true})
	if err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, command.Process.Pid, lowest) // it may have ended already
	return nil
}

// start keeps from the command the pipes and locks that this process inherited, which others wait on.
func start(command *exec.Cmd, attributes *syscall.SysProcAttr) error {
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		fd, _ := strconv.Atoi(entry.Name())
		if fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	command.Dir, command.SysProcAttr = "/", attributes
	return withLaxTimers(command.Start)
}
