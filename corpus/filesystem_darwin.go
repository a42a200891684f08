package corpus

import "golang.org/x/sys/unix"

func (f *folder) stampsItsNames() bool {
	var system unix.Statfs_t
	return unix.Fstatfs(f.fd, &system) == nil && unix.ByteSliceToString(system.Fstypename[:]) == "apfs"
}
