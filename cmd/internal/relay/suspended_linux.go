package relay

import (
	"syscall"
	"unsafe"
)

// glanceMillis is how long a caller waits before it looks whether the watcher has been suspended.
const glanceMillis = 25

type failure string

func (f failure) Error() string { return string(f) }

const errSuspended = failure("the watcher was suspended in the middle of its answer; ask again")

// isSuspended reports whether a signal, such as that of Ctrl-Z, has stopped a process.
func isSuspended(pid int32) bool {
	var buffer [1 << 10]byte
	stat := buffer[:readSmall("/proc/"+decimal(uint64(pid))+"/stat", buffer[:])] // "PID (NAME) STATE ..."
	for i := len(stat) - 3; i >= 0; i-- {
		if stat[i] == ')' {
			return stat[i+2] == 'T'
		}
	}
	return false
}

// awaitText waits until a read of the pipe would not. It is false if its writer is suspended first.
func awaitText(pipe int, writer int32) bool {
	const pollIn = 1
	for {
		request := struct {
			file          int32
			wanted, found int16
		}{file: int32(pipe), wanted: pollIn}
		glance := syscall.NsecToTimespec(glanceMillis * 1e6)
		ready, _, err := syscall.Syscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&request)), 1, uintptr(unsafe.Pointer(&glance)), 0, 0, 0)
		if ready != 0 && err != syscall.EINTR {
			return true // after an error, the read can wait by itself
		}
		if isSuspended(writer) {
			return false
		}
	}
}
