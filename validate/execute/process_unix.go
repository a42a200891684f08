//go:build unix

package execute

import (
	"os"
	"syscall"
)

func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }

// groupLives is also true of a process that is only about to make its group.
func groupLives(leader int) bool {
	return syscall.Kill(-leader, 0) == nil || syscall.Kill(leader, 0) == nil
}

// openWithoutWaiting does not wait for the writer of a FIFO.
func openWithoutWaiting(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func crashOf(state *os.ProcessState) string {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return status.Signal().String()
	}
	return ""
}
