package ide

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/query"
	"litscope/query/audit"
	"litscope/query/verdict"
	"litscope/store"
)

// A Workspace is the corpora in which an editor has opened files. It is safe for concurrent use.
type Workspace struct {
	// Folders are absolute. Each is the root for the files in it that have no other.
	Folders []string
	Options indexer.Options

	mutex   sync.Mutex
	surveys map[string]*survey // by root
}

// A survey is what the features need of a whole corpus, at hand for every keystroke.
type survey struct {
	readers *indexer.Readers
	facts   *audit.Facts
	names   [symbol.KindCount][]Candidate // ops and passes, most frequent first
}

// Surroundings are what was known of a file, beyond its text, at one moment.
type Surroundings struct {
	Corpus *corpus.Corpus // with no Root, for a text that is no file
	Path   string
	Kept   *verdict.Kept // nil if the test has had no run

	calls   []*keptCall
	foreign []corpus.Call
	survey  *survey
	chosen  bool // a marker or the user made Corpus.Root the root, and not just the file's being there
}

// Unfiled returns the surroundings of a text that has a name but is no file.
func Unfiled(name string) *Surroundings {
	return &Surroundings{Corpus: new(corpus.Corpus), Path: name}
}

// Surround looks around the file at an absolute path, which need not exist yet. It
// waits for no index. An error spoils only a part, so there is always a result.
func (w *Workspace) Surround(file string) (*Surroundings, error) {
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
	w.mutex.Lock()
	s.survey = w.surveys[root]
	w.mutex.Unlock()
	if s.survey != nil {
		s.foreign = s.survey.readers.Calls(s.Path)
	}
	if err != nil {
		return s, err
	}
	if s.Kept, err = verdict.Load(c, s.Path); s.Kept != nil {
		s.calls = keptCalls(s.Kept.Result, s.Path)
	}
	return s, errors.Join(err, audit.CheckSettings(c))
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
	d := NewDocument(s.Corpus.NewTest(s.Path, text, s.foreign))
	d.around, d.rematches = s, make([]rematch, len(s.calls))
	return d
}

// Same reports whether a text would read the same in both.
func (s *Surroundings) Same(other *Surroundings) bool {
	return s.survey == other.survey && reflect.DeepEqual(s.Corpus, other.Corpus) && reflect.DeepEqual(s.Kept, other.Kept)
}

// File returns the document's absolute path, or just its name if it is no file.
func (d *Document) File() string { return d.around.Corpus.Abs(d.Test.Path) }

// WantsSurvey returns the root to survey for a document's sake. Only a test in a
// project is worth a new index, but any file may turn out to be a check file.
func (d *Document) WantsSurvey() (root string, wanted bool) {
	root = d.around.Corpus.Root
	return root, root != "" && (d.around.chosen && d.IsTest() || store.Indexed(root))
}

// Survey brings the index of the corpus at root up to date, and takes from it
// what later calls of Surround pass on.
func (w *Workspace) Survey(ctx context.Context, root string, progress indexer.Progress) error {
	options := w.Options
	options.Symbols, options.Progress = true, progress
	selection, err := indexer.Select(ctx, root, nil, options)
	if err != nil {
		return err
	}
	defer selection.Close()
	if len(selection.Targets) == 0 {
		return nil // the folder is not there yet
	}
	s := new(survey)
	if s.readers, err = selection.Targets[0].Readers(ctx); err != nil {
		return err
	}
	usages, err := query.Usages(ctx, selection, query.UsageRequest{Kinds: []symbol.Kind{symbol.Op, symbol.Pass}})
	if err != nil {
		return err
	}
	for _, usage := range usages {
		s.names[usage.Kind] = append(s.names[usage.Kind], nameCandidate(usage.Kind, usage.Name, usage.Count, "the corpus"))
	}
	options.NoUpdate, options.Progress = true, nil // a keystroke must not wait for an update
	s.facts = audit.NewFacts(ctx, selection.Targets[0].View.Corpus, options)
	// Documents may go on using a survey after the next has taken its place.
	runtime.AddCleanup(s, func(facts *audit.Facts) { _ = facts.Close() }, s.facts)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.surveys == nil {
		w.surveys = map[string]*survey{}
	}
	w.surveys[root] = s
	return nil
}

// Close releases the indexes that the surveys hold.
func (w *Workspace) Close() (err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, s := range w.surveys {
		err = errors.Join(err, s.facts.Close())
	}
	return err
}

func (w *Workspace) surveyed() (roots []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.Sorted(maps.Keys(w.surveys))
}
