package corpus

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// createNameless opens a file that no kill can leave behind, since it has no name until giveName.
// It returns nil where the file system has no such files.
func createNameless(name string) (file *os.File, giveName func() error) {
	file, err := os.OpenFile(filepath.Dir(name), os.O_WRONLY|unix.O_TMPFILE, 0o600)
	if err != nil {
		return nil, nil
	}
	self := fmt.Sprint("/proc/self/fd/", file.Fd())
	if !exists(self) {
		file.Close()
		return nil, nil
	}
	return file, func() error { return unix.Linkat(unix.AT_FDCWD, self, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW) }
}
