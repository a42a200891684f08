package corpus

import (
	"os"
	"testing"
	"time"
)

func TestACopyServesOnlyWhileItsFileIsUnchanged(t *testing.T) {
	changes := map[string]func(abs string) error{
		"rewritten to the same size and time": func(abs string) error {
			info, _ := os.Stat(abs)
			err := os.WriteFile(abs, []byte("after!"), 0o666)
			if err != nil {
				return err
			}
			return os.Chtimes(abs, info.ModTime(), info.ModTime())
		},
		"replaced": func(abs string) error {
			err := os.WriteFile(abs+".new", []byte("after!"), 0o666)
			if err != nil {
				return err
			}
			return os.Rename(abs+".new", abs)
		},
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			c := &Corpus{Root: t.TempDir()}
			check(t, os.WriteFile(c.Abs("a.ll"), []byte("before"), 0o666))
			time.Sleep(2 * Tick)
			file, err := c.Stat("a.ll")
			check(t, err)
			copies, err := c.Copy(t.Context(), []File{file, {Path: "gone.ll", Size: 3, Stamp: 7}})
			check(t, err)
			reader := Reader{Corpus: c, Copies: copies}
			defer reader.Close()
			read := func() (text string, fromCopy bool) {
				defer reader.CloseFile()
				_, err := reader.Reopen(file)
				check(t, err)
				part, err := reader.Range(1, 100)
				check(t, err)
				return string(part), !reader.isOpen
			}
			text, fromCopy := read()
			if text != "efore" || !fromCopy {
				t.Errorf("unchanged: %q, from the copy: %v", text, fromCopy)
			}
			check(t, change(c.Abs("a.ll")))
			text, _ = read()
			if text != "fter!" {
				t.Errorf("changed: %q", text)
			}
			check(t, os.Remove(c.Abs("a.ll")))
			_, err = reader.Reopen(file)
			if !Gone(err) {
				t.Errorf("removed: %v", err)
			}
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
