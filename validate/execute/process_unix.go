//go:build unix

package execute

import (
	"os"
	"syscall"
)

func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }

func groupLives(leader *os.Process) bool { return syscall.Kill(-leader.Pid, 0) == nil }

func crashOf(state *os.ProcessState) string {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return status.Signal().String()
	}
	return ""
}
