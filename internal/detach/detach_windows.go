package detach

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Start starts a command that also outlives the console.
func Start(command *exec.Cmd) error { return start(command, 0) }

// StartIdle starts a command that gets the processors only when nothing else wants them.
func StartIdle(command *exec.Cmd) error { return start(command, windows.IDLE_PRIORITY_CLASS) }

func start(command *exec.Cmd, priority uint32) error {
	command.Dir = os.TempDir() // Windows cannot remove a folder in which a process stands
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP | priority}
	return command.Start()
}
