package indexer

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/store"
)

// A Target is one PATH of a command.
type Target struct {
	View   *View
	Path   string // in the view's corpus
	IsFile bool
	Shown  string // from the working folder or absolute, slash-separated; empty for that folder itself

	around *View // the indexed view of the corpus, for a target that is read without it
}

// Show returns the path from the working folder to a path in the target.
func (t *Target) Show(path string) string {
	below := t.Below(path)
	if t.Shown == "" || below == "" {
		return t.Shown + below
	}
	if t.Shown == t.Path {
		return path
	}
	return strings.TrimSuffix(t.Shown, "/") + "/" + below
}

// Below returns what a path in the target adds to the target's own.
func (t *Target) Below(path string) string { return strings.TrimPrefix(path[len(t.Path):], "/") }

// A Selection is what a command's PATHs name. Close it after use.
type Selection struct {
	Targets []Target // sorted, and none inside another
	// Problems are the PATHs and folders that could not be read, by the paths shown.
	Problems []corpus.Problem

	views map[*corpus.Corpus]*View
}

func (s *Selection) viewOf(c *corpus.Corpus, options Options) *View {
	if s.views[c] == nil {
		s.views[c] = &View{Corpus: c, Index: &store.Index{}, options: options}
	}
	return s.views[c]
}

// Close releases the indexes.
func (s *Selection) Close() {
	for _, view := range s.views {
		view.close()
	}
}

// Select opens current views of paths, which are absolute or start at the
// absolute folder dir. With no path it selects dir.
func Select(ctx context.Context, dir string, paths []string, options Options) (*Selection, error) {
	s := &Selection{views: map[*corpus.Corpus]*View{}}
	corpora := map[string]*corpus.Corpus{}
	if options.Resident != nil {
		options.standing = options.Resident.watcher.stand(false)
		if options.standing == nil || !options.standing.isRoot {
			return nil, ErrUnwatched
		}
		corpora[options.standing.corpus.Root] = options.standing.corpusFor(options)
	}
	names := []named{{abs: dir}} // right for a root, whose path has no link in it
	if len(paths) > 0 || corpora[dir] == nil {
		names = s.resolve(dir, paths, options.AsGiven)
	}
	for _, name := range names {
		c, err := locate(name.folder(), corpora)
		if err != nil {
			return nil, err
		}
		target := Target{IsFile: name.isFile, Shown: name.shown}
		target.Path, _ = c.Rel(name.abs)
		if name.isFile {
			file, _ := c.Stat(target.Path) // reading it will tell what is wrong
			target.View = unindexedView(c, corpus.Listing{Files: []corpus.File{file}})
		} else if walker := newWalker(c); !walker.Reaches(target.Path, true) {
			target.View = unindexedView(c, walker.Walk(target.Path))
		} else {
			target.View = s.viewOf(c, options)
			target.View.folders = append(target.View.folders, target.Path)
		}
		if options.Symbols && (s.views[c] != nil || store.Indexed(c.Root) || options.AllReaders && isMarked(c)) {
			target.around = s.viewOf(c, options)
		}
		s.Targets = append(s.Targets, target)
	}
	for _, view := range s.views {
		if err := view.load(ctx); err != nil {
			s.Close()
			return nil, err
		}
	}
	s.dropCovered()
	for _, target := range s.Targets {
		for _, problem := range target.View.Problems {
			if corpus.Within(problem.Path, target.Path) {
				s.Problems = append(s.Problems, corpus.Problem{Path: target.Show(problem.Path), Cause: problem.Cause})
			}
		}
	}
	return s, nil
}

func isMarked(c *corpus.Corpus) bool {
	_, marked := corpus.FindRoot(c.Root)
	return marked
}

// dropCovered removes the targets that the walk of another reaches, so that no line is shown twice.
func (s *Selection) dropCovered() {
	if len(s.Targets) < 2 {
		return
	}
	folders := map[string]*corpus.Corpus{} // by absolute path, as one corpus can lie in another
	for _, target := range s.Targets {
		if !target.IsFile {
			folders[target.View.Corpus.Abs(target.Path)] = target.View.Corpus
		}
	}
	s.Targets = slices.DeleteFunc(s.Targets, func(target Target) bool {
		abs := target.View.Corpus.Abs(target.Path)
		return slices.ContainsFunc(corpus.Ancestors(abs)[1:], func(above string) bool {
			c := folders[above]
			if c == nil {
				return false
			}
			from, _ := c.Rel(above)
			path, _ := c.Rel(abs)
			return newWalker(c).ReachesFrom(from, path, !target.IsFile)
		})
	})
}

// named is a PATH that exists.
type named struct {
	abs, shown string
	isFile     bool
}

func (n named) folder() string {
	if n.isFile {
		return filepath.Dir(n.abs)
	}
	return n.abs
}

func (n named) sortKey() string {
	if n.isFile || n.shown == "" {
		return n.shown
	}
	return n.shown + "/"
}

func (s *Selection) resolve(dir string, paths []string, asGiven bool) []named {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var all []named
	seen := map[string]bool{}
	for _, path := range paths {
		name, err := resolve(dir, path, asGiven)
		if err != nil {
			s.Problems = append(s.Problems, corpus.NewProblem(path, err))
		} else if !seen[name.abs] {
			all, seen[name.abs] = append(all, name), true
		}
	}
	slices.SortFunc(all, func(a, b named) int { return strings.Compare(a.sortKey(), b.sortKey()) })
	return all
}

// resolve shows an absolute path from dir if it lies there, unless asGiven is set.
func resolve(dir, path string, asGiven bool) (name named, err error) {
	full := path
	if !filepath.IsAbs(path) {
		full = dir + string(filepath.Separator) + path // Join would take "link/.." for "."
	} else if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) && !asGiven {
		path = relative
	}
	if name.shown = filepath.ToSlash(filepath.Clean(path)); name.shown == "." {
		name.shown = ""
	}
	info, err := os.Stat(full)
	if err != nil {
		return name, err
	}
	if name.isFile = !info.IsDir(); name.isFile && !info.Mode().IsRegular() {
		return name, errors.New("neither a regular file nor a folder")
	}
	name.abs, err = filepath.EvalSymlinks(full)
	return name, err
}

// Locate opens the corpus that holds a file or folder, which is absolute or starts at dir.
// It returns the path in that corpus too.
func Locate(dir, path string) (c *corpus.Corpus, inside string, err error) {
	name, err := resolve(dir, path, false)
	if err != nil {
		return nil, "", errors.New(path + ": " + corpus.NewProblem(path, err).Cause)
	}
	if c, err = locate(name.folder(), map[string]*corpus.Corpus{}); err != nil {
		return nil, "", err
	}
	inside, _ = c.Rel(name.abs)
	return c, inside, nil
}

// locate finds the corpus of a folder. known keeps the answers for folders and roots met before.
func locate(folder string, known map[string]*corpus.Corpus) (c *corpus.Corpus, err error) {
	if c = known[folder]; c != nil {
		return c, nil
	}
	root, marked := corpus.FindRoot(folder)
	if !marked {
		root = indexedRoot(folder)
	}
	if c = known[root]; c == nil {
		c, err = corpus.Open(root)
	}
	known[folder], known[root] = c, c
	return c, err
}

// indexedRoot returns the nearest folder whose index holds this one, or else this one.
func indexedRoot(folder string) string {
	for _, root := range corpus.Ancestors(folder) {
		if c := (&corpus.Corpus{Root: root}); store.Indexed(root) {
			if path, _ := c.Rel(folder); newWalker(c).Reaches(path, true) {
				return root
			}
		}
	}
	return folder
}
