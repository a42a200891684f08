package indexer

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAFileThatAppearsInAnOldFolderIsNoticed(t *testing.T) {
	folder, longAgo := t.TempDir(), time.Now().Add(-time.Hour)
	must(t, os.Chtimes(folder, longAgo, longAgo))
	var c consulted
	c.reset()
	c.add(filepath.Join(folder, ".ignore"))
	for _, name := range []string{"", "", "other", ".ignore"} {
		if name != "" {
			must(t, os.WriteFile(filepath.Join(folder, name), nil, 0o666))
		}
		if c.changed() != (name == ".ignore") {
			t.Errorf("wrong after writing %q", name)
		}
	}
}
