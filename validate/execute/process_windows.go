package execute

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killGroup(leader int) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader)).Run()
}

// groupLives asks after the leader alone, as Windows finds children only through a living parent.
func groupLives(leader int) bool {
	process, err := os.FindProcess(leader)
	if err == nil {
		_ = process.Release()
	}
	return err == nil
}

func guard(leftover, bool) {}

func openWithoutWaiting(path string) (*os.File, error) { return os.Open(path) }

// crashOf knows the status of abort(), and those of exceptions.
func crashOf(state *os.ProcessState) string {
	if code := uint32(state.ExitCode()); code == 3 || code >= 0x80000000 {
		return fmt.Sprintf("status %#x", code)
	}
	return ""
}
