package corpus

import (
	"slices"

	"golang.org/x/sys/unix"
)

// IsOnLocalDisk reports whether a file system is one of those that only this kernel changes, and that keep exact times.
func IsOnLocalDisk(system *unix.Statfs_t) bool {
	const zfs = 0x2FC12FC1
	return slices.Contains([]uint32{unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC,
		unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, zfs}, uint32(system.Type))
}

// stampsItsNames is false of an overlay, whose folder has the times of one layer and the names of all.
func (f *folder) stampsItsNames() bool {
	var system unix.Statfs_t
	return unix.Fstatfs(f.fd, &system) == nil && IsOnLocalDisk(&system)
}
