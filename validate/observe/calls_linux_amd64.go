package observe

import "golang.org/x/sys/unix"

const (
	nativeArch = unix.AUDIT_ARCH_X86_64
	sysFstatat = unix.SYS_NEWFSTATAT
)

// olderCalls are those that newer architectures lack.
func olderCalls() map[uint32][]operand {
	return map[uint32][]operand{
		unix.SYS_OPEN:     {{Read, none, 0, 1, none}},
		unix.SYS_CREAT:    {plain(Overwrite, 0)},
		unix.SYS_STAT:     {{Stat, none, 0, none, 1}},
		unix.SYS_LSTAT:    {{StatLink, none, 0, none, 1}},
		unix.SYS_ACCESS:   {plain(Stat, 0)},
		unix.SYS_READLINK: {plain(StatLink, 0)},
		unix.SYS_CHMOD:    {plain(Append, 0)},
		unix.SYS_MKDIR:    {plain(Create, 0)},
		unix.SYS_MKNOD:    {plain(Create, 0)},
		unix.SYS_SYMLINK:  {plain(Symlink, 1)},
		unix.SYS_LINK:     {plain(Stat, 0), plain(Create, 1)},
		unix.SYS_UNLINK:   {plain(Remove, 0)},
		unix.SYS_RMDIR:    {plain(Remove, 0)},
		unix.SYS_RENAME:   {plain(Update, 0), plain(Overwrite, 1)},
	}
}
