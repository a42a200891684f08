package corpus

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func mustDo(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestSavingKeepsLinks(t *testing.T) {
	for _, link := range []func(string, string) error{os.Link, os.Symlink} {
		for _, text := range []string{"a", "a longer text"} {
			c := &Corpus{Root: t.TempDir()}
			mustDo(t, os.WriteFile(c.Abs("one"), []byte("old"), 0o666), link(c.Abs("one"), c.Abs("other")))
			mustDo(t, Change{c, "other", []byte("old"), []byte(text)}.Save())
			if got, _ := os.ReadFile(c.Abs("one")); string(got) != text {
				t.Errorf("the other name has %q, not %q", got, text)
			}
		}
	}
}

func TestSavingKeepsExtendedAttributes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	mustDo(t, os.WriteFile(path, nil, 0o666))
	if err := unix.Setxattr(path, "user.note", []byte("kept"), 0); err != nil {
		t.Skip("this file system has no extended attributes:", err)
	}
	mustDo(t, WriteFile(path, []byte("new")))
	value, err := sized(func(buffer []byte) (int, error) { return unix.Getxattr(path, "user.note", buffer) })
	if string(value) != "kept" {
		t.Errorf("got %q, %v", value, err)
	}
}

func TestSavingRemovesAbandonedDraftsOnly(t *testing.T) {
	c := &Corpus{Root: t.TempDir()}
	live, giveName, err := createDraft(c.Abs(".litscope-1.tmp"))
	mustDo(t, err)
	defer live.Close()
	mustDo(t, giveName(), os.WriteFile(c.Abs(".litscope-2.tmp"), nil, 0o600), os.WriteFile(c.Abs(".litscope-mine.tmp"), nil, 0o600))
	mustDo(t, WriteFile(c.Abs("a"), nil))
	if entries, _ := os.ReadDir(c.Root); len(entries) != 3 || exists(c.Abs(".litscope-2.tmp")) {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestAKillDuringTheWriteWouldLeaveNothing(t *testing.T) {
	folder := t.TempDir()
	probe, _ := createNameless(filepath.Join(folder, "probe"))
	if probe == nil {
		t.Skip("this file system has no nameless files")
	}
	probe.Close()
	mustDo(t, replaceFile(filepath.Join(folder, "a"), []byte("text"), func() error {
		if entries, _ := os.ReadDir(folder); len(entries) > 0 {
			t.Errorf("after the write, the folder holds %v", entries)
		}
		return nil
	}))
}
