package execute

import "syscall"

// ownGroup also ends the tool if this process is killed with no chance to do that itself.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
