package ide

import (
	"bytes"
	"errors"
	"path/filepath"
	"reflect"
	"slices"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/validate/audit"
	"litscope/validate/explain"
	"litscope/validate/suite"
	"litscope/validate/trial"
)

// Surroundings are what was known of a file, beyond its text, at one moment.
type Surroundings struct {
	Corpus *corpus.Corpus // with no Root, for a text that is no file
	Path   string
	Kept   *suite.Kept // nil if the test has had no run

	outputs  trial.Outputs
	foreign  []corpus.Call
	survey   *survey
	settings uint64 // their sum for this file
	problem  string // why the settings or the last run could not be used
	chosen   bool   // a marker or the user made Corpus.Root the root, and not just the file's being there
}

// Unfiled returns the surroundings of a text that has a name but is no file.
func Unfiled(name string) *Surroundings {
	return &Surroundings{Corpus: new(corpus.Corpus), Path: name}
}

// Surround looks around the file at an absolute path, which need not exist yet. It waits for no index.
func (w *Workspace) Surround(file string) *Surroundings {
	if real, err := filepath.EvalSymlinks(file); err == nil {
		file = real
	} else {
		file = filepath.Join(realFolder(filepath.Dir(file)), filepath.Base(file))
	}
	root, chosen := w.rootOf(filepath.Dir(file))
	c, err := corpus.Open(root)
	if err != nil {
		c = &corpus.Corpus{Root: root}
	}
	s := &Surroundings{Corpus: c, chosen: chosen}
	s.Path, _ = c.Rel(file)
	settings := c.Settings.For(s.Path)
	s.settings = settings.Sum()
	w.mutex.Lock()
	s.survey = w.surveys[root]
	w.mutex.Unlock()
	if s.survey != nil {
		s.foreign = s.survey.readers.Calls(s.Path)
	}
	if err == nil {
		s.Kept, err = suite.Load(c, s.Path)
	}
	if s.Kept != nil {
		s.outputs = trial.NewOutputs(explain.SoundCalls(s.Kept.Result), s.Path)
	}
	if err = errors.Join(err, audit.CheckSettings(c)); err != nil {
		s.problem = err.Error()
	}
	return s
}

func realFolder(folder string) string {
	if real, err := filepath.EvalSymlinks(folder); err == nil {
		return real
	}
	return folder
}

func (w *Workspace) rootOf(folder string) (root string, chosen bool) {
	if root, marked := corpus.FindRoot(folder); marked {
		return root, true
	}
	for _, root := range w.Folders {
		if root = realFolder(root); slices.Contains(corpus.Ancestors(folder), root) {
			return root, true
		}
	}
	if c, _, err := indexer.Locate(folder, "."); err == nil {
		return c.Root, false
	}
	return folder, false
}

// Read returns the document that has a text in these surroundings.
func (s *Surroundings) Read(text []byte) *Document {
	if rest, marked := bytes.CutPrefix(text, []byte("\uFEFF")); marked {
		text = slices.Concat([]byte("   "), rest) // a file is read without its mark; blanks keep the offsets
	}
	d := NewDocument(s.Corpus.NewTest(s.Path, text, s.foreign))
	d.around = s
	return d
}

// Same reports whether a text would read the same in both.
func (s *Surroundings) Same(other *Surroundings) bool {
	sameFile := s.Corpus.Root == other.Corpus.Root && s.Path == other.Path
	return sameFile && s.survey == other.survey && s.problem == other.problem && s.settings == other.settings &&
		reflect.DeepEqual(s.foreign, other.foreign) && reflect.DeepEqual(s.Kept, other.Kept)
}

// File returns the document's absolute path, or just its name if it is no file.
func (d *Document) File() string { return d.around.Corpus.Abs(d.Test.Path) }
