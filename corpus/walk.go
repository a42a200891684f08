package corpus

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// File is a regular file as a walk found it.
type File struct {
	Path   string
	Size   int64
	Stamp  Stamp
	Linked bool // it has other names, through which it can change unseen
}

// Problem is a file or folder that could not be read.
type Problem struct {
	Path  string
	Cause string
}

// NewProblem keeps the cause of err and drops the path in it, since users see paths from their working folder.
func NewProblem(path string, err error) Problem {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return Problem{path, err.Error()}
}

// Listing is the result of a walk.
type Listing struct {
	Files    []File   // sorted by path
	Skipped  []string // hidden or ignored; a folder ends in a slash
	Problems []Problem
}

// A Walker lists the files that ripgrep would search, less those that the
// settings exclude. It keeps the ignore files that it has read.
type Walker struct {
	Corpus *Corpus
	// Override, if set, overrules every other rule unless it returns Unmatched.
	Override func(path string, isFolder bool) Inclusion
	// Limit, if positive, ends the walk once it has found more files than that.
	Limit int
	// NamesOnly leaves out each file's size and stamp, which take most of a walk's time.
	NamesOnly bool
	// Listings, if set, spare the listing of folders, and take in those that were listed.
	Listings *Listings
	// Configured reads each folder's lit configuration on the way, and so on every processor.
	Configured bool
	// OnConfiguration hears of each file of lit's configuration, even one that is left out. Calls are concurrent.
	OnConfiguration func(path string)
	// OnFolder hears of each folder before it is read, and OnConsult of each
	// absolute path, present or not, that shapes the walk. Calls are concurrent.
	// OnOther hears of each entry that is left out as neither file nor folder, such as a symbolic link.
	OnFolder, OnConsult, OnOther func(path string)

	above map[string]ignoreRules // by absolute folder
	found atomic.Int64
}

// Reaches reports whether a walk from the root gets to a path, were it there.
func (w *Walker) Reaches(target string, isFolder bool) bool {
	return w.ReachesFrom("", target, isFolder)
}

// ReachesFrom is Reaches for the walk of a folder at or above the path.
func (w *Walker) ReachesFrom(start, target string, isFolder bool) bool {
	if target == start {
		return true
	}
	folder := Parent(target)
	if !w.ReachesFrom(start, folder, true) {
		return false
	}
	rules := w.rulesDownTo(w.Corpus.Abs(folder))
	return w.admits(&rules, filepath.ToSlash(w.Corpus.Abs(target)), target, isFolder)
}

// Find lists the file, or the files in the folder, that a walk from the root would find at a path.
func (w *Walker) Find(target string) Listing {
	abs := w.Corpus.Abs(target)
	info, err := os.Lstat(abs)
	switch {
	case Gone(err):
		return Listing{}
	case err != nil:
		return Listing{Problems: []Problem{NewProblem(target, err)}}
	case !info.IsDir() && !info.Mode().IsRegular(), target != "" && !isRealPath(filepath.Dir(abs)):
		return Listing{}
	case !w.Reaches(target, info.IsDir()):
		return Listing{Skipped: []string{markFolder(target, info.IsDir())}}
	case info.IsDir():
		return w.Walk(target)
	}
	file, err := w.Corpus.Stat(target)
	if err != nil {
		return Listing{}
	}
	return Listing{Files: []File{file}}
}

// Walk lists the files in a folder, even one that is itself hidden or ignored.
func (w *Walker) Walk(folder string) Listing {
	var rules ignoreRules
	if abs := w.Corpus.Abs(folder); filepath.Dir(abs) != abs {
		rules = w.rulesDownTo(filepath.Dir(abs))
	}
	top := branch{folder: folder, rules: rules}
	w.found.Store(0)
	w.readAll(&top)
	all := Listing{Files: make([]File, 0, w.found.Load())}
	top.flatten(&all)
	return all
}

// branch is the listing of one folder, with those of its folders set in between its files.
type branch struct {
	Listing
	folder   string
	rules    ignoreRules // those in force above it
	after    int         // how many of the parent's files come first
	branches []*branch
}

func (b *branch) flatten(all *Listing) {
	all.Skipped = append(all.Skipped, b.Skipped...)
	all.Problems = append(all.Problems, b.Problems...)
	done := 0
	for _, inner := range b.branches {
		all.Files = append(all.Files, b.Files[done:inner.after]...)
		done = inner.after
		inner.flatten(all)
	}
	all.Files = append(all.Files, b.Files[done:]...)
}

// readAll fills a branch and all below it, on every processor.
func (w *Walker) readAll(top *branch) {
	var mutex sync.Mutex
	changed := sync.NewCond(&mutex)
	waiting, busy := []*branch{top}, 0
	work := func() {
		mutex.Lock()
		defer mutex.Unlock()
		for len(waiting)+busy > 0 {
			if len(waiting) == 0 {
				changed.Wait()
				continue
			}
			next := waiting[0] // breadth first, so that no large folder is left for last
			waiting, busy = waiting[1:], busy+1
			mutex.Unlock()
			w.read(next)
			Yield()
			mutex.Lock()
			waiting, busy = append(waiting, next.branches...), busy-1
			changed.Broadcast()
		}
	}
	var others sync.WaitGroup
	for range runtime.GOMAXPROCS(0) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

func (w *Walker) read(into *branch) {
	folder := into.folder
	if w.Limit > 0 && w.found.Load() > int64(w.Limit) {
		return
	}
	if w.OnFolder != nil {
		w.OnFolder(folder)
	}
	abs := w.Corpus.Abs(folder)
	dir, err := openFolder(abs)
	var listed folderNames
	if err == nil {
		defer dir.close()
		listed, err = w.Listings.list(dir, folder)
	}
	if err != nil {
		if !Gone(err) {
			into.Problems = append(into.Problems, NewProblem(folder, err))
		}
		return
	}
	names := listed.names
	if configuration := w.Corpus.Settings.lit; configuration != nil {
		for _, name := range configuration.Listed(abs, names) {
			if w.OnConfiguration != nil {
				w.OnConfiguration(markFolder(folder, folder != "") + name)
			}
		}
	}
	if w.Configured {
		w.Corpus.Settings.Lit(folder).Reading()
	}
	rules := w.rulesIn(abs, into.rules, func(name string) bool {
		_, isFile := slices.BinarySearch(names, name)
		_, isFolder := slices.BinarySearch(names, name+"/")
		return isFile || isFolder
	})
	// The paths are cut from one string, and are absolute only where ignore files need that.
	prefix, rootLength := markFolder(folder, folder != ""), 0
	if rules.chains != [ignoreKinds]*ignoreFile{} {
		whole := strings.TrimSuffix(filepath.ToSlash(abs), "/") + "/"
		prefix, rootLength = whole, len(whole)-len(prefix)
	}
	paths := eachAfter(prefix, names)
	into.Files = make([]File, 0, len(names))
	for _, name := range names {
		full, isFolder := strings.CutSuffix(paths[:len(prefix)+len(name)], "/")
		paths = paths[len(prefix)+len(name):]
		entry := full[rootLength:]
		if !w.admits(&rules, full, entry, isFolder) {
			into.Skipped = append(into.Skipped, markFolder(entry, isFolder))
		} else if isFolder {
			into.branches = append(into.branches, &branch{folder: entry, rules: rules, after: len(into.Files)})
		} else if w.NamesOnly && listed.allRegular {
			into.Files = append(into.Files, File{Path: entry})
		} else if file, err := statIn(dir, name); err == nil {
			file.Path = entry
			into.Files = append(into.Files, file)
		} else if errors.Is(err, errIrregular) && w.OnOther != nil {
			w.OnOther(entry)
		} else if !Gone(err) {
			into.Problems = append(into.Problems, NewProblem(entry, err))
		}
	}
	w.found.Add(int64(len(into.Files)))
}

// eachAfter returns the names, each after the prefix, as one string.
func eachAfter(prefix string, names []string) string {
	length := 0
	for _, name := range names {
		length += len(prefix) + len(name)
	}
	var all strings.Builder
	all.Grow(length)
	for _, name := range names {
		all.WriteString(prefix)
		all.WriteString(name)
	}
	return all.String()
}

func (w *Walker) admits(rules *ignoreRules, abs, entry string, isFolder bool) bool {
	if w.Override != nil {
		if verdict := w.Override(entry, isFolder); verdict != Unmatched {
			return verdict == Included
		}
	}
	decider, _ := rules.decider(abs, isFolder)
	verdict := decider.inclusion()
	return (verdict == Included || verdict == Unmatched && !isHidden(entry)) && w.Corpus.Settings.admits(entry, isFolder)
}

func isHidden(path string) bool { return path[strings.LastIndexByte(path, '/')+1] == '.' }

// rulesDownTo returns the rules in force in an absolute folder that the walk has not read.
func (w *Walker) rulesDownTo(folder string) ignoreRules {
	rules, known := w.above[folder]
	if known {
		return rules
	}
	if parent := filepath.Dir(folder); parent != folder {
		rules = w.rulesDownTo(parent)
	}
	rules = w.rulesIn(folder, rules, func(name string) bool {
		file := filepath.Join(folder, name)
		if _, inside := w.Corpus.Rel(folder); !inside {
			w.consulting(file)
		}
		return exists(file)
	})
	if w.above == nil {
		w.above = map[string]ignoreRules{}
	}
	w.above[folder] = rules
	return rules
}

func markFolder(name string, isFolder bool) string {
	if isFolder {
		return name + "/"
	}
	return name
}

// Direct reports whether a path in the corpus exists, and leads through no symbolic link.
func (c *Corpus) Direct(path string) bool { return isRealPath(c.Abs(path)) }

func isRealPath(abs string) bool {
	resolved, err := filepath.EvalSymlinks(abs)
	return err == nil && resolved == abs
}

// Gone reports whether err says that a path holds no regular file or folder any more.
func Gone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, errIrregular)
}
