package corpus

import (
	"bytes"
	"os"
	"path"
	"slices"
	"sync"
)

// NearReaders finds the tests that use another file as their check file. It needs no index,
// which would cost more than the edit of one test.
type NearReaders struct {
	folders sync.Map // from a folder to a func() []*Test
}

// CallsTo returns the calls of other tests on a file. It looks in the file's folder and those
// of some known readers, and in the folders between them.
func (r *NearReaders) CallsTo(c *Corpus, file string, known []string) (calls []Call) {
	var folders []string
	for _, test := range known {
		folders = append(folders, FoldersBetween(Parent(test), Parent(file))...)
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		read, _ := r.folders.LoadOrStore(folder, sync.OnceValue(func() []*Test { return readersIn(c, folder) }))
		for _, test := range read.(func() []*Test)() {
			if test.Path != file {
				calls = append(calls, test.CallsTo(file)...)
			}
		}
	}
	return calls
}

// FoldersBetween lists the folders on the way from one to another, with both.
func FoldersBetween(from, to string) (folders []string) {
	for !Within(to, from) {
		folders, from = append(folders, from), Parent(from)
	}
	for to != from {
		folders, to = append(folders, to), Parent(to)
	}
	return append(folders, from)
}

// FilesIn lists the files of one folder, and nothing if it can't be read.
func (c *Corpus) FilesIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(c.Abs(folder))
	for _, entry := range entries {
		if entry.Type().IsRegular() && entry.Name()[0] != '.' {
			paths = append(paths, path.Join(folder, entry.Name()))
		}
	}
	return paths
}

func readersIn(c *Corpus, folder string) (tests []*Test) {
	reader := Reader{Corpus: c}
	defer reader.Close()
	for _, file := range c.FilesIn(folder) {
		_, err := reader.Open(file)
		if err != nil {
			continue
		}
		text, _, _ := reader.Text(false)
		if !MayNameAFile(text) {
			continue
		}
		test := c.NewTest(file, bytes.Clone(text), nil)
		if test.Role().Runs && len(test.CheckFiles()) > 0 {
			tests = append(tests, test)
		}
	}
	return tests
}

// MayNameAFile spares the parsing of a test whose RUN lines name no file but itself.
func MayNameAFile(text []byte) bool {
	for {
		_, rest, found := bytes.Cut(text, []byte("RUN:"))
		if !found {
			return false
		}
		var line []byte
		line, text, _ = bytes.Cut(rest, []byte("\n"))
		for _, word := range bytes.Fields(line) {
			if bytes.Contains(word, []byte("%")) && string(word) != "%s" && !bytes.Contains(word, []byte("%t")) {
				return true
			}
		}
	}
}
