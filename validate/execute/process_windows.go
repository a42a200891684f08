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

func killGroup(leader *os.Process) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}

// groupLives is false, as Windows finds children only through a living parent.
func groupLives(*os.Process) bool { return false }

// crashOf knows the status of abort(), and those of exceptions.
func crashOf(state *os.ProcessState) string {
	if code := uint32(state.ExitCode()); code == 3 || code >= 0x80000000 {
		return fmt.Sprintf("status %#x", code)
	}
	return ""
}
