// Package journal saves changes to the files of a corpus so that they can be undone.
// It keeps, in the corpus's cache folder, the last set of changes of each command.
package journal

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"litscope/corpus"
	"litscope/store"
)

// A Journal is one run of a command. It is not safe for concurrent use.
type Journal struct {
	corpus  *corpus.Corpus
	command string
	folder  string // of this run, once it has begun to save
	saved   int
}

// An entry is a change as it is kept.
type entry struct {
	Path     string
	Old, New []byte
}

// New returns the journal for a run of a command, such as "update". Until it has
// saved a change, the command's run before it is the one to undo.
func New(c *corpus.Corpus, command string) *Journal { return &Journal{corpus: c, command: command} }

// Save makes changes that belong together. If one fails, it takes back those before it.
func (j *Journal) Save(changes ...corpus.Change) error {
	for i, change := range changes {
		err := j.save(change)
		if err == nil {
			continue
		}
		if len(changes) > 1 {
			err = fmt.Errorf("%s: %s", change.Path, corpus.NewProblem(change.Path, err).Cause)
		}
		for _, made := range changes[:i] {
			_ = restore(j.corpus, entry{made.Path, made.Old, made.New}) // its record stays, for Undo
		}
		return err
	}
	return nil
}

// save records a change first, so that a kill at any point leaves nothing that can't be undone.
func (j *Journal) save(change corpus.Change) error {
	record, err := j.record(change)
	if err != nil {
		return fmt.Errorf("its old text can't be kept for --undo (%s); LITSCOPE_CACHE names another folder for that", err.Error())
	}
	err = change.Save()
	if err != nil {
		return errors.Join(err, os.Remove(record))
	}
	j.saved++
	if j.saved == 1 {
		j.forgetEarlierRuns()
	}
	return nil
}

func (j *Journal) record(change corpus.Change) (path string, err error) {
	if j.folder == "" {
		cache, err := store.MakeFolder(j.corpus.Root)
		if err != nil {
			return "", err
		}
		j.folder = filepath.Join(runsFolder(cache, j.command), fmt.Sprintf("%020d-%d", time.Now().UnixNano(), os.Getpid()))
	}
	err = os.MkdirAll(j.folder, 0o700)
	if err != nil {
		return "", err
	}
	var encoded bytes.Buffer
	err = gob.NewEncoder(&encoded).Encode(entry{change.Path, change.Old, change.New})
	if err != nil {
		return "", err
	}
	path = filepath.Join(j.folder, fmt.Sprintf("%08d.change", j.saved))
	return path, corpus.WriteFile(path, encoded.Bytes())
}

func runsFolder(cache, command string) string { return filepath.Join(cache, "undo", command) }

func (j *Journal) forgetEarlierRuns() {
	runs, _ := list(filepath.Dir(j.folder), "") // one that stays behind only takes up room
	for _, run := range runs {
		if run != j.folder {
			_ = os.RemoveAll(run)
		}
	}
}

// list returns the sorted paths in a folder that have an extension.
func list(folder, extension string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, found := range entries {
		if filepath.Ext(found.Name()) == extension {
			paths = append(paths, filepath.Join(folder, found.Name()))
		}
	}
	return paths, err
}

// Undone is what became of one change.
type Undone struct {
	Path string
	Err  error // why the file was left as it is
}

// ErrChanged says that a file is no longer as the command left it.
var ErrChanged = errors.New("it has changed since")

// Undo restores the files of a command's last run, and returns nothing if there is nothing to undo.
// A file that can't be restored stays in the journal, for another try.
func Undo(c *corpus.Corpus, command string) ([]Undone, error) {
	records, err := lastRecords(c, command)
	if err != nil {
		return nil, err
	}
	var all []Undone
	for _, record := range slices.Backward(records) {
		kept, err := read(record)
		if err != nil {
			return all, fmt.Errorf("%s is damaged: %w", record, err)
		}
		undone := Undone{kept.Path, restore(c, kept)}
		if undone.Err == nil {
			undone.Err = os.Remove(record)
		}
		all = append(all, undone)
	}
	slices.Reverse(all)
	return all, nil
}

func lastRecords(c *corpus.Corpus, command string) ([]string, error) {
	cache, err := store.Folder(c.Root)
	if err != nil {
		return nil, err
	}
	runs, err := list(runsFolder(cache, command), "")
	for _, run := range slices.Backward(runs) {
		records, err := list(run, ".change")
		if err != nil || len(records) > 0 {
			return records, err
		}
	}
	return nil, err
}

func read(record string) (kept entry, err error) {
	encoded, err := os.ReadFile(record)
	if err != nil {
		return kept, err
	}
	err = gob.NewDecoder(bytes.NewReader(encoded)).Decode(&kept)
	return kept, err
}

func restore(c *corpus.Corpus, kept entry) error {
	raw, err := os.ReadFile(c.Abs(kept.Path))
	if err != nil {
		return errors.New(corpus.NewProblem(kept.Path, err).Cause)
	}
	text := corpus.Decode(raw)
	if bytes.Equal(text, kept.Old) {
		return nil
	}
	if !bytes.Equal(text, kept.New) {
		return ErrChanged
	}
	return corpus.Change{Corpus: c, Path: kept.Path, Old: kept.New, New: kept.Old}.Save()
}
