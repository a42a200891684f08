//go:build amd64 || arm64

package observe

import (
	"bytes"
	"encoding/binary"
	"os"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A heldCall is a system call that waits for an answer. One serves for all the calls of a listener.
type heldCall struct {
	notification
	listener listener
	table    map[uint32][]operand
	group    func() int
	buffer   [unix.PathMax]byte
}

// report tells a handler of the call. It returns true if it has also answered the call.
func (c *heldCall) report(handler Handler) (answered bool) {
	operands := c.table[c.number]
	switch {
	case c.arch != nativeArch:
		handler.Lost()
		return false
	case c.number == unix.SYS_SETSID || c.number == unix.SYS_SETPGID:
		c.reportGroup(handler)
	case len(operands) == 0:
		handler.Lost()
	}
	for _, operand := range operands {
		var err error
		answered, err = c.reportOperand(handler, operand)
		// The kernel refuses a bad address, length or descriptor too.
		refused := err == unix.EFAULT || err == unix.ENAMETOOLONG || os.IsNotExist(err)
		if err != nil && !refused && c.listener.waits(&c.notification) {
			handler.Lost()
		}
	}
	return answered
}

// reportGroup leaves out a group that the caller names by number, which means another process in a namespace.
// Shells have the child make the same call for itself.
func (c *heldCall) reportGroup(handler Handler) {
	process, group := uint32(c.args[0]), uint32(c.args[1])
	isCaller := func(id uint32) bool { return id == 0 || id == c.thread }
	if c.number == unix.SYS_SETSID || isCaller(process) && isCaller(group) {
		handler.NewGroup(int(c.thread))
	}
}

func (c *heldCall) processGroup() int {
	group, _ := unix.Getpgid(int(c.thread))
	return group
}

func (c *heldCall) reportOperand(handler Handler, operand operand) (answered bool, err error) {
	path, err := c.path(operand)
	if err != nil || path == "" {
		return false, err
	}
	var flags uint64
	if operand.flags != none {
		flags = c.args[operand.flags]
	}
	if c.number == unix.SYS_OPENAT2 { // they open a struct
		err = c.read(flags, c.buffer[:8])
		flags = binary.NativeEndian.Uint64(c.buffer[:])
	}
	if err != nil {
		return false, err
	}
	op := operand.op
	if op == Read {
		op = opOfOpen(flags)
	}
	if operand.op == Stat && flags&unix.AT_SYMLINK_NOFOLLOW != 0 {
		op = StatLink
	}
	substitute := handler.Access(Access{Op: op, Path: path, Group: c.group})
	switch {
	case substitute == "":
		return false, nil
	case operand.op == Read:
		err = c.answerOpen(substitute, flags)
	case operand.result != none:
		err = c.answerStat(substitute, operand)
	default:
		return false, nil
	}
	return err == nil, err
}

func opOfOpen(flags uint64) Op {
	switch {
	case flags&unix.O_PATH != 0 || flags&unix.O_TMPFILE == unix.O_TMPFILE:
		return Stat
	case flags&unix.O_CREAT != 0 && flags&unix.O_EXCL != 0:
		return Create
	case flags&unix.O_TRUNC != 0:
		return Overwrite
	case flags&unix.O_ACCMODE == unix.O_WRONLY:
		return Append
	case flags&unix.O_ACCMODE == unix.O_RDWR || flags&unix.O_CREAT != 0:
		return Update
	}
	return Read
}

// path returns an operand as an absolute path that means the same to this process, or "" if it names no path.
func (c *heldCall) path(operand operand) (string, error) {
	path, err := c.readString(c.args[operand.path])
	if err != nil || path == "" {
		return "", err
	}
	var link string // in the thread's folder of /proc
	if path[0] == '/' {
		link, path = splitOwnLink(path)
	} else if operand.folder == none || int32(c.args[operand.folder]) == unix.AT_FDCWD {
		link = "cwd"
	} else {
		link = "fd/" + strconv.Itoa(int(int32(c.args[operand.folder])))
	}
	if link == "" {
		return path, nil
	}
	folder, err := os.Readlink("/proc/" + strconv.Itoa(int(c.thread)) + "/" + link)
	if os.IsNotExist(err) && link == "cwd" {
		return "", unix.ESRCH // with no /proc, a relative path can't be placed
	}
	if err != nil || !strings.HasPrefix(folder, "/") {
		return "", err
	}
	return strings.TrimSuffix(folder, "/") + "/" + path, nil
}

// splitOwnLink parts a path such as /proc/self/cwd/a into "cwd" and "a". Any other has no link.
func splitOwnLink(path string) (link, rest string) {
	for _, own := range []string{"/proc/self/", "/proc/thread-self/", "/dev/"} {
		below, found := strings.CutPrefix(path, own)
		if !found {
			continue
		}
		link, rest, found = strings.Cut(below, "/")
		if link == "fd" {
			var number string
			number, rest, found = strings.Cut(rest, "/")
			link += "/" + number
		}
		if found && (link == "cwd" || link == "root" || strings.HasPrefix(link, "fd/")) {
			return link, rest
		}
	}
	return "", path
}

// readString reads in pieces that cross no page, since the next may not be mapped.
func (c *heldCall) readString(address uint64) (string, error) {
	const piece, page = 256, 4096
	for done := 0; done < len(c.buffer); {
		from := address + uint64(done)
		length := min(piece, int(page-from%page), len(c.buffer)-done)
		err := c.read(from, c.buffer[done:done+length])
		if err != nil {
			return "", err
		}
		if end := bytes.IndexByte(c.buffer[done:done+length], 0); end >= 0 {
			return string(c.buffer[:done+end]), nil
		}
		done += length
	}
	return "", unix.ENAMETOOLONG
}

func (c *heldCall) read(address uint64, into []byte) error {
	local, remote := vectors(address, into)
	_, err := unix.ProcessVMReadv(int(c.thread), local[:], remote[:], 0)
	return err
}

func vectors(address uint64, bytes []byte) ([1]unix.Iovec, [1]unix.RemoteIovec) {
	return [1]unix.Iovec{{Base: &bytes[0], Len: uint64(len(bytes))}}, [1]unix.RemoteIovec{{Base: uintptr(address), Len: len(bytes)}}
}

func (c *heldCall) answerOpen(path string, flags uint64) error {
	descriptor, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return unix.EIO
	}
	defer unix.Close(descriptor)
	number, err := c.listener.give(&c.notification, descriptor, uint32(flags&unix.O_CLOEXEC))
	if err != nil {
		return err
	}
	return c.listener.answer(&c.notification, number)
}

func (c *heldCall) answerStat(path string, operand operand) error {
	var found []byte
	var err error
	if c.number == unix.SYS_STATX {
		var stat unix.Statx_t
		err = unix.Statx(unix.AT_FDCWD, path, 0, int(uint32(c.args[3])), &stat)
		found = unsafe.Slice((*byte)(unsafe.Pointer(&stat)), unsafe.Sizeof(stat))
	} else {
		var stat unix.Stat_t
		err = unix.Stat(path, &stat)
		found = unsafe.Slice((*byte)(unsafe.Pointer(&stat)), unsafe.Sizeof(stat))
	}
	if err != nil || !c.listener.waits(&c.notification) {
		return unix.EIO
	}
	local, remote := vectors(c.args[operand.result], found)
	_, err = unix.ProcessVMWritev(int(c.thread), local[:], remote[:], 0)
	if err != nil {
		return err
	}
	return c.listener.answer(&c.notification, 0)
}
