//go:build amd64 || arm64

package observe

import (
	"maps"

	"golang.org/x/sys/unix"
)

// An operand is one path among a system call's arguments. The fields are indexes of those.
type operand struct {
	op     Op
	folder int // the descriptor that a relative path starts from, or none
	path   int
	flags  int // for Read the flags of open, for Stat those of the *at calls, or none
	result int // where a Stat puts what it finds, or none
}

const none = -1

func plain(op Op, path int) operand { return operand{op, none, path, none, none} }

func at(op Op, folder int) operand { return operand{op, folder, folder + 1, none, none} }

// calls lists the system calls to hold. After one that has no operand, and starts
// no process group, paths may be used unseen or mean something else.
func calls() map[uint32][]operand {
	table := map[uint32][]operand{
		unix.SYS_OPENAT:     {{Read, 0, 1, 2, none}},
		unix.SYS_OPENAT2:    {{Read, 0, 1, 2, none}},
		sysFstatat:          {{Stat, 0, 1, 3, 2}},
		unix.SYS_STATX:      {{Stat, 0, 1, 2, 4}},
		unix.SYS_FACCESSAT:  {at(Stat, 0)},
		unix.SYS_FACCESSAT2: {{Stat, 0, 1, 3, none}},
		unix.SYS_READLINKAT: {at(StatLink, 0)},
		unix.SYS_CHDIR:      {plain(Stat, 0)},
		unix.SYS_STATFS:     {plain(Stat, 0)},
		unix.SYS_GETXATTR:   {plain(Stat, 0)},
		unix.SYS_LGETXATTR:  {plain(StatLink, 0)},
		unix.SYS_EXECVE:     {plain(Execute, 0)},
		unix.SYS_EXECVEAT:   {at(Execute, 0)},
		unix.SYS_FCHMODAT:   {at(Append, 0)},
		unix.SYS_TRUNCATE:   {plain(Append, 0)},
		unix.SYS_MKDIRAT:    {at(Create, 0)},
		unix.SYS_MKNODAT:    {at(Create, 0)},
		unix.SYS_SYMLINKAT:  {at(Symlink, 1)},
		unix.SYS_LINKAT:     {at(Stat, 0), at(Create, 2)},
		unix.SYS_UNLINKAT:   {at(Remove, 0)},
		unix.SYS_RENAMEAT:   {at(Update, 0), at(Overwrite, 2)},
		unix.SYS_RENAMEAT2:  {at(Update, 0), at(Overwrite, 2)},

		unix.SYS_SETSID: nil, unix.SYS_SETPGID: nil,
		unix.SYS_CHROOT: nil, unix.SYS_PIVOT_ROOT: nil, unix.SYS_MOUNT: nil, unix.SYS_MOVE_MOUNT: nil, unix.SYS_SETNS: nil,
		unix.SYS_IO_URING_SETUP: nil, unix.SYS_OPEN_BY_HANDLE_AT: nil,
	}
	maps.Copy(table, olderCalls())
	return table
}
