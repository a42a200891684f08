package relay

import (
	"syscall"
	"unsafe"
)

func init() {
	status, answered := ask()
	if answered {
		syscall.Exit(status)
	}
}

func getenv(name string) string {
	value, _ := syscall.Getenv(name)
	return value
}

func ask() (status int, answered bool) {
	if getenv("LITSCOPE_WATCH") == "off" {
		return 0, false
	}
	var message [MaxMessage]byte
	length := readCommandLine(message[1:])
	args := Split(message[1 : 1+length])
	if len(args) < 2 || !isLookUp(args) {
		return 0, false
	}
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_SEQPACKET|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, false
	}
	defer syscall.Close(socket)
	patience := syscall.NsecToTimeval(PatienceMillis * 1e6)
	if syscall.SetsockoptTimeval(socket, syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, &patience) != nil ||
		syscall.SetsockoptTimeval(socket, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &patience) != nil {
		return 0, false
	}
	if !connectAbove(socket, args[len(args)-1]) && !connectAbove(socket, ".") {
		return 0, false
	}
	watcher, err := syscall.GetsockoptUcred(socket, syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	if err != nil || int(watcher.Uid) != syscall.Geteuid() {
		return 0, false
	}
	message[0] = byte(traits())
	if syscall.Sendto(socket, message[:1+length], syscall.MSG_NOSIGNAL, nil) != nil || !seesAllThat(watcher.Pid) {
		return 0, false
	}
	return printReply(socket, message[:])
}

// readCommandLine gives 0 for one that does not fit. os.Args is not set yet.
func readCommandLine(buffer []byte) int {
	file, err := syscall.Open("/proc/self/cmdline", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return 0
	}
	defer syscall.Close(file)
	length, err := syscall.Read(file, buffer)
	if err != nil || length == len(buffer) {
		return 0
	}
	return length
}

// Split returns the words of a command line, each of which ends in a NUL.
func Split(line []byte) (words []string) {
	start := 0
	for i, c := range line {
		if c == 0 {
			words, start = append(words, string(line[start:i])), i+1
		}
	}
	return words
}

// isLookUp only spares other commands the question. The watcher decides.
func isLookUp(args []string) bool {
	program := args[0][max(0, len(args[0])-len("refs")):]
	return program == "refs" || args[1] == "refs" || args[1] == "defs" || args[1] == "search"
}

// connectAbove reaches the watcher of the nearest folder, at or above one, that has a watcher.
func connectAbove(socket int, folder string) bool {
	var here, below syscall.Stat_t
	for ; syscall.Stat(folder, &here) == nil && here.Mode&syscall.S_IFMT == syscall.S_IFDIR; folder += "/.." {
		if here.Dev == below.Dev && here.Ino == below.Ino {
			break
		}
		if syscall.Connect(socket, &syscall.SockaddrUnix{Name: Address(&here)}) == nil {
			return true
		}
		below = here
	}
	return false
}

// Address names, in Linux's abstract namespace, the socket of a folder's watcher. Callers
// that would use another cache or other git settings have another.
func Address(folder *syscall.Stat_t) string {
	settings := uint64(syscall.Geteuid())
	for _, name := range []string{"LITSCOPE_CACHE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "HOME"} {
		for _, c := range []byte(getenv(name) + "\x00") {
			settings = (settings ^ uint64(c)) * 1099511628211 // FNV, whose package would start too late
		}
	}
	return "@litscope/" + decimal(uint64(folder.Dev)) + "/" + decimal(folder.Ino) + "/" + decimal(settings)
}

func decimal(number uint64) string {
	digit := string(rune('0' + number%10))
	if number < 10 {
		return digit
	}
	return decimal(number/10) + digit
}

func traits() (all Trait) {
	if isTerminal(syscall.Stdout) {
		all |= OutputIsTerminal
	}
	if isTerminal(syscall.Stderr) {
		all |= ErrorIsTerminal
	}
	if getenv("NO_COLOR") != "" || getenv("TERM") == "dumb" {
		all |= NoColor
	}
	return all
}

func isTerminal(stream int) bool {
	var settings syscall.Termios
	_, _, failure := syscall.Syscall(syscall.SYS_IOCTL, uintptr(stream), syscall.TCGETS, uintptr(unsafe.Pointer(&settings)))
	return failure == 0
}

// seesAllThat has the kernel judge whether this process is confined more tightly than another, as by
// Landlock, which the other cannot see. If it is, it may not follow the other's link to its root.
func seesAllThat(pid int32) bool {
	var root syscall.Stat_t
	return syscall.Stat("/proc/"+decimal(uint64(pid))+"/root", &root) == nil
}

// printReply prints nothing unless it has the whole answer.
func printReply(socket int, reply []byte) (status int, answered bool) {
	control := make([]byte, syscall.CmsgSpace(4))
	length, controlLength, _, _, err := syscall.Recvmsg(socket, reply, control, syscall.MSG_CMSG_CLOEXEC)
	if err != nil || length == 0 {
		return 0, false
	}
	messages, err := syscall.ParseSocketControlMessage(control[:controlLength])
	if err != nil || len(messages) != 1 {
		return 0, false
	}
	files, err := syscall.ParseUnixRights(&messages[0])
	if err != nil {
		return 0, false
	}
	defer syscall.Close(files[0])
	output, err := mapWhole(files[0])
	if err != nil {
		return 0, false
	}
	written, err := writeAll(syscall.Stdout, output)
	switch {
	case err == syscall.EPIPE:
		return 0, true
	case err != nil && written == 0:
		return 0, false // the program will say what is wrong
	case err != nil:
		_, _ = writeAll(syscall.Stderr, []byte("litscope: write /dev/stdout: "+err.Error()+"\n"))
		return 2, true
	}
	_, _ = writeAll(syscall.Stderr, reply[1:length])
	return int(reply[0]), true
}

func mapWhole(file int) ([]byte, error) {
	var info syscall.Stat_t
	err := syscall.Fstat(file, &info)
	if err != nil || info.Size == 0 {
		return nil, err
	}
	return syscall.Mmap(file, 0, int(info.Size), syscall.PROT_READ, syscall.MAP_SHARED|syscall.MAP_POPULATE)
}

func writeAll(stream int, text []byte) (written int, err error) {
	const setPipeSize, usualPipe = 1031, 64 << 10
	if len(text) > usualPipe { // saves a switch to the reader for each pipeful
		_, _, _ = syscall.Syscall(syscall.SYS_FCNTL, uintptr(stream), setPipeSize, uintptr(min(len(text), 1<<20)))
	}
	for written < len(text) {
		length, err := syscall.Write(stream, text[written:])
		switch err {
		case nil:
			written += length
		case syscall.EAGAIN: // somebody made the stream non-blocking
			_ = syscall.Nanosleep(&syscall.Timespec{Nsec: 1e6}, nil)
		case syscall.EINTR:
		default:
			return written, err
		}
	}
	return written, nil
}
