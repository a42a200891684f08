//go:build linux || darwin

package corpus

import (
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// copyAttributes gives a file the extended attributes of another. On Linux, access lists are among them.
func copyAttributes(from string, to *os.File) error {
	names, err := sized(func(buffer []byte) (int, error) { return unix.Listxattr(from, buffer) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		value, err := sized(func(buffer []byte) (int, error) { return unix.Getxattr(from, name, buffer) })
		if err == nil {
			err = unix.Fsetxattr(int(to.Fd()), name, value, 0)
		}
		if err != nil {
			return err
		}
	}
	return err
}

// sized makes a system call that tells how much room it needs when it is given none.
func sized(call func(buffer []byte) (int, error)) ([]byte, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	size, err = call(buffer)
	return buffer[:max(size, 0)], err
}
