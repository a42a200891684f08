package corpus

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// A draft is the new content of a file, before it takes that file's place. Its
// name is hidden, so that nothing takes it for a test.
const draftPrefix, draftSuffix = ".litscope-", ".tmp"

// WriteFile writes any file all or nothing, and keeps its mode, owner, links and extended attributes.
func WriteFile(path string, content []byte) error {
	return replaceFile(path, content, func() error { return nil })
}

// replaceFile writes nothing if lastCheck objects.
func replaceFile(path string, content []byte, lastCheck func() error) error {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	folder := filepath.Dir(path)
	removeAbandonedDrafts(folder)
	if file, err := statPath(path); err == nil && file.Linked {
		return overwrite(path, content, lastCheck)
	}
	name := filepath.Join(folder, fmt.Sprint(draftPrefix, rand.Uint64(), draftSuffix))
	draft, giveName, err := createDraft(name)
	if err != nil {
		return err
	}
	defer os.Remove(name)
	defer draft.Close()
	mode := fs.FileMode(0o644)
	old, err := os.Stat(path)
	if err == nil {
		mode = old.Mode()
		keepOwner(draft, old)
	}
	if err == nil && copyAttributes(path, draft) != nil {
		return overwrite(path, content, lastCheck)
	}
	_, err = draft.Write(content)
	err = cmp.Or(err, draft.Chmod(mode), draft.Sync(), lastCheck())
	if err == nil {
		err = giveName()
	}
	if err != nil {
		return err
	}
	return os.Rename(name, path)
}

// overwrite writes into the file itself, where a new one could not have its other names or its attributes.
// What the file grows by goes first, so that a full disk leaves it as it was.
func overwrite(path string, content []byte, lastCheck func() error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	old, err := file.Stat()
	err = cmp.Or(err, lastCheck())
	if err != nil {
		return err
	}
	shared := min(old.Size(), int64(len(content)))
	_, err = file.WriteAt(content[shared:], shared)
	if err != nil {
		_ = file.Truncate(old.Size()) // the first error is the one to tell
		return err
	}
	_, err = file.WriteAt(content[:shared], 0)
	if err != nil {
		return err
	}
	return cmp.Or(file.Truncate(int64(len(content))), file.Sync(), file.Close())
}

// tidied has the folders that removeAbandonedDrafts has read, as a command may save thousands of files in one.
var tidied sync.Map

// removeAbandonedDrafts removes what a killed writer left in a folder.
func removeAbandonedDrafts(folder string) {
	if _, done := tidied.LoadOrStore(folder, true); done {
		return
	}
	entries, _ := os.ReadDir(folder) // the save reports a folder that is of no use
	for _, entry := range entries {
		number, isDraft := strings.CutPrefix(entry.Name(), draftPrefix)
		if isDraft && strings.TrimLeft(number, "0123456789") == draftSuffix && entry.Type().IsRegular() {
			removeUnlessInUse(filepath.Join(folder, entry.Name()))
		}
	}
}
