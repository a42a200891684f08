package update

import (
	"bytes"
	"os"
	"path"
	"slices"
	"sync"

	"litscope/corpus"
)

// readers finds the tests that use another file as their check file. It needs no index,
// which would cost more than the update of one test.
type readers struct {
	folders sync.Map // from a folder to a func() []*corpus.Test
}

// callsTo returns the calls of other tests on a file. It looks in the file's folder and those
// of some known readers, and in the folders between them.
func (r *readers) callsTo(c *corpus.Corpus, file string, known []string) (calls []corpus.Call) {
	var folders []string
	for _, test := range known {
		folders = append(folders, between(corpus.Parent(test), corpus.Parent(file))...)
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		read, _ := r.folders.LoadOrStore(folder, sync.OnceValue(func() []*corpus.Test { return readersIn(c, folder) }))
		for _, test := range read.(func() []*corpus.Test)() {
			if test.Path != file {
				calls = append(calls, test.CallsTo(file)...)
			}
		}
	}
	return calls
}

// between lists the folders on the way from one to another, with both.
func between(from, to string) (folders []string) {
	for !corpus.Within(to, from) {
		folders, from = append(folders, from), corpus.Parent(from)
	}
	for to != from {
		folders, to = append(folders, to), corpus.Parent(to)
	}
	return append(folders, from)
}

// filesIn lists the files of one folder, and nothing if it can't be read.
func filesIn(c *corpus.Corpus, folder string) (paths []string) {
	entries, _ := os.ReadDir(c.Abs(folder))
	for _, entry := range entries {
		if entry.Type().IsRegular() && entry.Name()[0] != '.' {
			paths = append(paths, path.Join(folder, entry.Name()))
		}
	}
	return paths
}

func readersIn(c *corpus.Corpus, folder string) (tests []*corpus.Test) {
	reader := corpus.Reader{Corpus: c}
	defer reader.Close()
	for _, file := range filesIn(c, folder) {
		_, err := reader.Open(file)
		if err != nil {
			continue
		}
		text, _, _ := reader.Text(false)
		if !mayNameAFile(text) {
			continue
		}
		test := c.NewTest(file, bytes.Clone(text), nil)
		if test.Role().Runs && len(test.CheckFiles()) > 0 {
			tests = append(tests, test)
		}
	}
	return tests
}

// mayNameAFile spares the parsing of a test whose RUN lines name no file but itself.
func mayNameAFile(text []byte) bool {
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
