//go:build amd64 || arm64

package observe

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A listener is the descriptor from which a filter's held calls are read; see seccomp_unotify(2).
type listener int

// notification is the kernel's struct seccomp_notif.
type notification struct {
	id      uint64
	thread  uint32
	_       uint32
	number  uint32
	arch    uint32
	address uint64
	args    [6]uint64
}

// response is struct seccomp_notif_resp.
type response struct {
	id    uint64
	value int64
	errno int32
	flags uint32
}

// newDescriptor is struct seccomp_notif_addfd.
type newDescriptor struct {
	id                           uint64
	flags, source, number, modes uint32
}

// Offsets in struct seccomp_data, on a little-endian machine.
const (
	atNumber  = 0
	atArch    = 4
	atAddress = 8
	atArgs    = 16
)

// foreignNumbers starts the calls of the x32 ABI.
const foreignNumbers = 0x40000000

// filter holds the calls of the table, and all those of another architecture.
//
// It lets through the calls that Go makes, from the address ownCall, between vfork
// and exec. The parent thread can't be stopped until then, so a garbage collection that began
// meanwhile would wait for it, and it for the goroutine that answers, which the collection has stopped.
func filter(ownCall uint64) []unix.SockFilter {
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	skip := func(test uint16, value uint32, ifSo, ifNot int) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jt: uint8(ifSo), Jf: uint8(ifNot)}
	}
	hold := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF}
	allow := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}
	program := []unix.SockFilter{
		load(atArch), skip(unix.BPF_JEQ, nativeArch, 1, 0), hold,
		load(atNumber), skip(unix.BPF_JGE, foreignNumbers, 0, 1), hold,
	}
	table := calls()
	for _, number := range slices.Sorted(maps.Keys(table)) {
		body := []unix.SockFilter{hold}
		switch number {
		case unix.SYS_EXECVE, unix.SYS_CHDIR, unix.SYS_SETPGID, unix.SYS_SETSID:
			body = []unix.SockFilter{
				load(atAddress), skip(unix.BPF_JEQ, uint32(ownCall), 0, 3),
				load(atAddress + 4), skip(unix.BPF_JEQ, uint32(ownCall>>32), 0, 1), allow, hold,
			}
		case sysFstatat, unix.SYS_STATX: // the C library's fstat, of a file that is already open
			flags := atArgs + 8*uint32(table[number][0].flags)
			body = []unix.SockFilter{load(flags), skip(unix.BPF_JSET, unix.AT_EMPTY_PATH, 0, 1), allow, hold}
		}
		program = append(program, skip(unix.BPF_JEQ, number, 0, len(body)))
		program = append(program, body...)
	}
	return append(program, allow)
}

// install puts a filter on the calling thread. It returns a negative listener if the system forbids that.
func install(program []unix.SockFilter) listener {
	// Without SPEC_ALLOW, older kernels slow a filtered process down to guard it from speculation.
	const needed = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
	if unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != nil {
		return -1
	}
	text := &unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	// From Linux 5.19, a signal need not interrupt a call that is being looked at.
	for _, flags := range []uintptr{needed | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, needed} {
		descriptor, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(text)))
		if errno == 0 {
			// From Linux 6.6, the two sides can take turns on one processor, which is several times as quick.
			_ = unix.IoctlSetInt(int(descriptor), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
			return listener(descriptor)
		}
	}
	return -1
}

func (l listener) control(request uintptr, argument unsafe.Pointer) (int, error) {
	for {
		value, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(l), request, uintptr(argument))
		if errno == 0 {
			return int(value), nil
		}
		if errno != unix.EINTR {
			return 0, errno
		}
	}
}

func (l listener) receive(n *notification) error {
	*n = notification{}
	_, err := l.control(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(n))
	return err
}

// isBusy is false if a thread sleeps in receive, so that nothing is left to receive, or if the system can't tell.
func (l listener) isBusy() (busy bool) {
	receiving := fmt.Appendf(nil, "%d %#x %#x ", unix.SYS_IOCTL, int(l), uint32(unix.SECCOMP_IOCTL_NOTIF_RECV))
	threads, _ := filepath.Glob("/proc/self/task/*/syscall") // the pattern is sound
	for _, thread := range threads {
		call, err := os.ReadFile(thread)
		if bytes.HasPrefix(call, receiving) {
			return false
		}
		busy = busy || err == nil
	}
	return busy
}

// proceed lets the kernel carry out the call.
func (l listener) proceed(n *notification) error {
	_, err := l.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&response{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}))
	return err
}

// answer ends the call with a value, in the kernel's place.
func (l listener) answer(n *notification, value int) error {
	_, err := l.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&response{id: n.id, value: int64(value)}))
	return err
}

// give copies a descriptor to the calling process, and returns its number there.
func (l listener) give(n *notification, descriptor int, modes uint32) (int, error) {
	return l.control(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&newDescriptor{id: n.id, source: uint32(descriptor), modes: modes}))
}

// waits reports whether the call is still held.
func (l listener) waits(n *notification) bool {
	_, err := l.control(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&n.id))
	return err == nil
}
