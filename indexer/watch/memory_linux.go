package watch

import "golang.org/x/sys/unix"

// MachineMemory returns the size of the machine's memory in bytes, or 0 if the system does not say.
func MachineMemory() int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info)
	return int64(info.Totalram) * int64(info.Unit)
}
