//go:build unix

package corpus

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// keepOwner gives a new file the group and the owner of the one that it replaces, as far as this user may.
// Root, as in a container, would otherwise take over each test that it fixes.
func keepOwner(next *os.File, old fs.FileInfo) {
	stat := old.Sys().(*syscall.Stat_t)
	next.Chown(-1, int(stat.Gid))
	next.Chown(int(stat.Uid), -1)
}

// createDraft opens a file that has the name once giveName has returned. It is locked until it is closed.
func createDraft(name string) (draft *os.File, giveName func() error, err error) {
	draft, giveName = createNameless(name)
	if draft == nil {
		giveName = func() error { return nil }
		draft, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	}
	if err == nil {
		_ = lockDraft(draft) // where there are no locks, no draft is taken for abandoned
	}
	return draft, giveName, err
}

func lockDraft(draft *os.File) error { return unix.Flock(int(draft.Fd()), unix.LOCK_EX|unix.LOCK_NB) }

func removeUnlessInUse(name string) {
	draft, err := os.Open(name)
	if err != nil {
		return
	}
	defer draft.Close()
	if lockDraft(draft) == nil {
		os.Remove(name)
	}
}
