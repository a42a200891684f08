//go:build !unix

package corpus

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}

// createDraft opens a file. giveName closes it, as Windows renames none that is open.
func createDraft(name string) (draft *os.File, giveName func() error, err error) {
	draft, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return draft, draft.Close, err
}

// removeUnlessInUse needs no lock, as Windows removes no file that is open.
func removeUnlessInUse(name string) { os.Remove(name) }
