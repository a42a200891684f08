package serve

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// A process is what the kernel says of one.
type process struct {
	// rights are equal for two processes that can read the same files at the same paths.
	rights     string
	program    string
	executable executable
	dir        string
}

func procFolder(pid int) string { return "/proc/" + strconv.Itoa(pid) + "/" }

// describe reads /proc. A caller waits for its reply, so its number still names it.
func describe(pid int) (p process, err error) {
	folder := procFolder(pid)
	var buffer [4 << 10]byte
	status, err := readInto(buffer[:], folder+"status")
	if err != nil {
		return p, err
	}
	var rights []byte
	for line := range bytes.Lines(status) {
		name, _, _ := bytes.Cut(line, []byte(":"))
		if slices.Contains([]string{"Uid", "Gid", "Groups", "CapEff", "NoNewPrivs", "Seccomp", "Seccomp_filters"}, string(name)) {
			rights = append(rights, line...)
		}
	}
	label, _ := readInto(buffer[:], folder+"attr/current") // only SELinux, AppArmor and their kin give one
	rights = append(rights, label...)
	var info unix.Stat_t
	for _, name := range []string{"root", "ns/mnt", "ns/user"} {
		err = cmp.Or(err, unix.Stat(folder+name, &info))
		rights = fmt.Appendln(rights, info.Dev, info.Ino)
	}
	statErr := unix.Stat(folder+"exe", &info)
	program, programErr := os.Readlink(folder + "exe")
	dir, dirErr := os.Readlink(folder + "cwd")
	return process{string(rights), program, executableOf(&info), dir}, cmp.Or(err, statErr, programErr, dirErr)
}

// readInto makes a third of the calls that os.ReadFile would.
func readInto(buffer []byte, path string) ([]byte, error) {
	file, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(file)
	length, err := unix.Read(file, buffer)
	if length == len(buffer) {
		err = unix.EFBIG
	}
	return buffer[:max(length, 0)], err
}
