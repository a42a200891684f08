//go:build unix

package corpus

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives a new file the group and the owner of the one that it replaces, as far as this user may.
// Root, as in a container, would otherwise take over each test that it fixes.
func keepOwner(next *os.File, old fs.FileInfo) {
	stat := old.Sys().(*syscall.Stat_t)
	next.Chown(-1, int(stat.Gid))
	next.Chown(int(stat.Uid), -1)
}
