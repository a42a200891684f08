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

// message is not on the stack, which would have to grow and be cleared.
var message [MaxMessage]byte

func getenv(name string) string {
	value, _ := syscall.Getenv(name)
	return value
}

func ask() (status int, answered bool) {
	if getenv("LITSCOPE_WATCH") == "off" {
		return 0, false
	}
	length := readSmall("/proc/self/cmdline", message[1:]) // os.Args is not set yet
	args := Split(message[1 : 1+length])
	if len(args) < 2 || !isLookUp(args) {
		return 0, false
	}
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_SEQPACKET|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, false
	}
	defer syscall.Close(socket)
	glance := syscall.NsecToTimeval(glanceMillis * 1e6)
	if syscall.SetsockoptTimeval(socket, syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, &glance) != nil ||
		syscall.SetsockoptTimeval(socket, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &glance) != nil {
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
	return printReply(socket, watcher.Pid)
}

// readSmall reads a file of /proc. It gives 0 for one that does not fit.
func readSmall(path string, buffer []byte) int {
	file, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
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
	_, _, err := syscall.Syscall(syscall.SYS_IOCTL, uintptr(stream), syscall.TCGETS, uintptr(unsafe.Pointer(&settings)))
	return err == 0
}

// seesAllThat has the kernel judge whether this process is confined more tightly than another, as by
// Landlock, which the other cannot see. If it is, it may not follow the other's link to its root.
func seesAllThat(pid int32) bool {
	var root syscall.Stat_t
	return syscall.Stat("/proc/"+decimal(uint64(pid))+"/root", &root) == nil
}
