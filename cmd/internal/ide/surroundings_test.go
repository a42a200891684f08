package ide

import (
	"os"
	"path/filepath"
	"testing"
)

func TestACheckFileFollowsItsReaderOnDisk(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	root := realFolder(t.TempDir())
	writeReader := func(prefix string) {
		must(t, os.WriteFile(filepath.Join(root, "a.mlir"), []byte("// RUN: FileCheck %S/checks.txt --check-prefix="+prefix), 0o666))
	}
	w := &Workspace{Folders: []string{root}}
	defer w.Close()
	writeReader("A")
	must(t, w.Survey(t.Context(), root, nil))
	checks := filepath.Join(root, "checks.txt")
	before := w.Surround(checks)
	if !before.Same(w.Surround(checks)) {
		t.Error("nothing has changed, but the file would be read again")
	}
	if writeReader("B"); before.Same(w.Surround(checks)) {
		t.Error("its reader has another prefix, but the file would not be read again")
	}
}
