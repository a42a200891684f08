package indexer

import (
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/litconfig"
	"litscope/indexer/watch"
	"litscope/store"
)

// maxSuspects is the number of paths from which one sweep of everything is quicker than a sweep of each.
const maxSuspects = 1500

// A tracker knows how a corpus differs from its index. Events only tell it where
// to look: it then sweeps those paths, and on any doubt all of them.
type tracker struct {
	root, cache string
	index       *store.Index
	corpus      *corpus.Corpus
	isRoot      bool // no folder above marks another root
	tree        *watch.Tree
	changes     *Changes // nil when everything is in doubt
	stalePaths  []string
	noticed     *Changes // by a patrol; these too only say where to look
	failure     error    // why this corpus cannot be watched

	// touched has, while the watcher writes a layer, every path in which that layer can differ from the corpus.
	touched map[string]bool

	consulted consulted
}

func newTracker(root, cache string) *tracker {
	return &tracker{root: root, cache: cache, index: &store.Index{}}
}

func (t *tracker) close() {
	t.index.Close()
	t.unwatch()
	t.failure = errors.New("the watcher is leaving")
}

func (t *tracker) unwatch() {
	if t.tree != nil {
		t.tree.Close()
	}
	t.tree, t.changes = nil, nil
}

// reload turns to the index that is in the cache now. Against one that another process wrote, everything is in doubt.
func (t *tracker) reload() {
	if t.changes == nil {
		return
	}
	before := t.index.ID()
	t.index.Close()
	t.index = openIndex(t.cache, t.corpus)
	if now := t.index.ID(); now != before && (now == 0 || t.touched == nil || t.sweepSuspects(slices.Collect(maps.Keys(t.touched))) != nil) {
		t.changes = nil
	}
}

// current returns the changes up to this moment. The result is not changed later. Only
// for a query does it look at the files with other names, of which there can be many.
func (t *tracker) current(forQuery bool) (*Changes, error) {
	if t.failure != nil {
		return nil, t.failure
	}
	var suspects []string
	if t.tree != nil {
		var lost bool
		if suspects, lost = t.tree.Drain(); lost {
			t.unwatch()
		}
	}
	if t.noticed != nil {
		suspects, t.noticed = append(suspects, t.noticed.paths()...), nil
	}
	if t.tree == nil {
		if t.tree, t.failure = watch.NewTree(t.root); t.failure != nil {
			return nil, t.failure
		}
	}
	var err error
	if t.changes == nil || t.walkReshaped(suspects) {
		err = t.sweepAll()
	} else if len(suspects) > 0 {
		t.corpus = t.corpus.Reread(t.consultConfiguration) // a suspect may be a folder that has come with its configuration
		err = t.sweepSuspects(suspects)
	} else if forQuery && len(t.changes.linked) > 0 {
		err = t.sweepSuspects(suspects)
	}
	if t.failure = t.tree.Err(); t.failure != nil {
		t.unwatch() // gives the watches back to the user's other programs
		return nil, t.failure
	}
	if err != nil {
		if t.changes = nil; errors.Is(err, store.ErrDamaged) {
			t.index.Discard()
		}
	}
	return t.changes, err
}

func (t *tracker) walkReshaped(suspects []string) bool {
	return t.consulted.changed() || slices.ContainsFunc(suspects, func(suspect string) bool {
		return corpus.ShapesWalk(path.Base(suspect)) || litconfig.IsFile(path.Base(suspect))
	})
}

// consultConfiguration leaves out the files of which an event will tell, since each query looks at the others.
func (t *tracker) consultConfiguration(abs string) {
	_, inside := (&corpus.Corpus{Root: t.root}).Rel(abs)
	info, err := os.Lstat(abs)
	if !inside || !litconfig.IsFile(filepath.Base(abs)) || err == nil && !info.Mode().IsRegular() {
		t.consulted.add(abs)
	}
}

func (t *tracker) sweepAll() (err error) {
	t.consulted.reset()
	t.touched = nil
	for _, folder := range corpus.Ancestors(t.root) {
		t.consulted.add(filepath.Join(folder, corpus.SettingsFile))
	}
	marker, marked := corpus.FindRoot(t.root) // the walk consults each .git above
	t.isRoot = !marked || marker == t.root
	if t.corpus, err = corpus.Open(t.root); err != nil {
		return err
	}
	t.corpus = t.corpus.Reread(t.consultConfiguration)
	t.index.Close()
	t.index = openIndex(t.cache, t.corpus)
	return t.sweep([]string{""}, nil)
}

// sweepSuspects looks again at the paths of events, and at all that differed before.
func (t *tracker) sweepSuspects(suspects []string) error {
	suspects = slices.Concat(suspects, t.changes.paths(), t.stalePaths)
	set := pathSet(suspects)
	if t.touched != nil {
		maps.Copy(t.touched, set)
	}
	if len(set) > maxSuspects {
		return t.sweepAll()
	}
	wasLinked := pathSet(t.changes.linked)
	err := t.sweep(suspects, slices.DeleteFunc(slices.Clone(t.changes.Skipped), func(skipped string) bool {
		return covered(set, strings.TrimSuffix(skipped, "/"))
	}))
	if err == nil && slices.ContainsFunc(t.changes.linked, func(path string) bool { return !wasLinked[path] }) {
		return t.sweepAll() // no event tells which other file has gained a name
	}
	return err
}

func (t *tracker) sweep(paths, skippedElsewhere []string) (err error) {
	walker := newWalker(t.corpus)
	walker.OnFolder, walker.OnConsult, walker.Configured = t.tree.Add, t.consulted.add, true
	if t.changes, err = sweep(walker, t.index, paths); err != nil {
		return err
	}
	t.changes.Skipped = append(t.changes.Skipped, skippedElsewhere...)
	t.stalePaths = nil
	slices.Sort(t.changes.Stale)
	return t.index.Files(t.changes.Stale, func(file store.File) { t.stalePaths = append(t.stalePaths, file.Path) })
}
