package watch

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// MachineMemory returns the bytes of memory that the machine has, or the container if that has fewer.
func MachineMemory() int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // it fails only for a bad address
	total := int64(info.Totalram) * int64(info.Unit)
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max") // "max" or absent, for no limit
	limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	if err != nil {
		return total
	}
	return min(total, limit)
}
