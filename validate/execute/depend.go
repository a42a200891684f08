package execute

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/observe"
)

// A recorder notes what one test finds at each path that it uses, at that moment.
// The observer calls it for the test's processes, and the built-in programs for themselves.
type recorder struct {
	stamper *Stamper
	groups  *groups

	interrupted atomic.Bool

	mutex       sync.Mutex
	found       map[aspectOf]*finding
	own         map[string]bool // what the test has made or removed itself, by clean path
	appended    map[string]bool // files that it has added to, and not read so far
	madeLinks   bool
	lost        bool
	reads       map[int][]fs.FileInfo // the regular files that each process group read
	substitutes []substitute
}

type aspectOf struct {
	path   string
	aspect results.Aspect
}

type finding struct {
	results.State
	digestLater bool // it is a small file, which is digested at the end if it has not changed
	varied      bool // the test may have seen it in more than one state
}

// A substitute is a copy with a replaced text, which tools get in place of a file of the corpus.
type substitute struct {
	original fs.FileInfo
	copy     string
}

func newRecorder(stamper *Stamper, groups *groups) *recorder {
	return &recorder{
		stamper: cmp.Or(stamper, new(Stamper)), groups: groups,
		found: map[aspectOf]*finding{}, own: map[string]bool{}, appended: map[string]bool{}, reads: map[int][]fs.FileInfo{},
	}
}

// note records what this process does for the test.
func (r *recorder) note(op observe.Op, abs string) { r.Access(observe.Access{Op: op, Path: abs}) }

// disregard takes a temporary folder for the test's own.
func (r *recorder) disregard(folder string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.own[folder] = true
}

// Lost implements observe.Handler.
func (r *recorder) Lost() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.lost = true
}

// Interrupted implements observe.Handler.
func (r *recorder) Interrupted() { r.interrupted.Store(true) }

func (r *recorder) hasLost() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.lost
}

// NewGroup implements observe.Handler.
func (r *recorder) NewGroup(leader int) { r.groups.add(leader) }

// Access implements observe.Handler.
func (r *recorder) Access(access observe.Access) (substitute string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	info := r.record(access.Op, access.Path)
	if access.Op == observe.Execute {
		r.recordInterpreters(access.Path, info)
	}
	if info == nil || !info.Mode().IsRegular() || access.Group == nil {
		return ""
	}
	group := access.Group()
	r.reads[group] = append(r.reads[group], info)
	for _, s := range r.substitutes {
		if !os.SameFile(s.original, info) {
			continue
		}
		if access.Op == observe.Read || access.Op == observe.Stat || access.Op == observe.StatLink {
			return s.copy
		}
		r.lost = true
	}
	return ""
}

func (r *recorder) recordInterpreters(program string, info fs.FileInfo) {
	const deepest = 6 // the kernel's limit
	for range deepest {
		if info == nil || !info.Mode().IsRegular() {
			return
		}
		program = r.stamper.interpreter(program)
		if !filepath.IsAbs(program) {
			r.lost = r.lost || program != ""
			return
		}
		info = r.record(observe.Execute, program)
	}
}

// record returns what is at the path, if the op reads that.
func (r *recorder) record(op observe.Op, path string) fs.FileInfo {
	if isVirtual(path) {
		return nil
	}
	r.madeLinks = r.madeLinks || op == observe.Symlink
	followsLink := op != observe.StatLink && op != observe.Create && op != observe.Symlink && op != observe.Remove
	outside, isOwn := r.leaveOwn(path, followsLink)
	if isOwn && op != observe.Overwrite && op != observe.Append {
		info, _ := os.Stat(path)
		return info
	}
	if isOwn || isVirtual(outside) {
		return nil
	}
	if op == observe.Read || op == observe.Stat || op == observe.StatLink || op == observe.Execute {
		return r.recordRead(op, outside)
	}
	return r.recordWrite(op, outside)
}

// isVirtual is true of what the kernel makes up, which differs from one process to the next.
func isVirtual(path string) bool {
	return corpus.Within(path, "/proc") || corpus.Within(path, "/sys") || corpus.Within(path, "/dev") && !corpus.Within(path, "/dev/shm")
}

func (r *recorder) recordRead(op observe.Op, path string) fs.FileInfo {
	if op == observe.StatLink {
		info, err := os.Lstat(path)
		if err != nil || info.Mode()&fs.ModeSymlink != 0 {
			return r.find(path, results.Link)
		}
	}
	info := r.find(path, results.Content)
	switch {
	case info == nil || op != observe.Read:
	case info.IsDir():
		r.find(path, results.Listing)
	case !info.Mode().IsRegular() || r.appended[filepath.Clean(path)]: // the next run would read something else
		r.lost = true
	}
	return info
}

func (r *recorder) recordWrite(op observe.Op, path string) (info fs.FileInfo) {
	clean := filepath.Clean(path)
	r.find(filepath.Dir(clean), results.Presence)
	switch op {
	case observe.Append:
		r.appended[clean] = true
		return nil
	case observe.Overwrite:
		if there, err := os.Stat(path); err == nil && (there.IsDir() || there.Mode()&0o200 == 0) { // it may well stay as it is
			r.find(path, results.Content)
			return nil
		}
	case observe.Update:
		return r.find(path, results.Content)
	case observe.Create, observe.Symlink:
		if _, err := os.Lstat(path); err == nil { // so it fails, as "mkdir -p" expects
			r.find(path, results.Presence)
			return nil
		}
		if filepath.Dir(clean) != filepath.Clean(os.TempDir()) { // a name there is new for each run
			r.find(path, results.Presence)
		}
	case observe.Remove:
		there := r.find(path, results.Presence)
		if there == nil || there.IsDir() { // a folder that is not empty stays
			return nil
		}
	}
	r.own[clean] = true
	return nil
}

// find looks at a path each time, since it may change while the test runs.
func (r *recorder) find(path string, aspect results.Aspect) fs.FileInfo {
	state, info := r.stamper.look(path, aspect)
	now := finding{State: state}
	if isFileContent(aspect, info) {
		now = r.findFile(path, state.Stamp, info)
	}
	key := aspectOf{path, aspect}
	first := r.found[key]
	switch {
	case first == nil:
		r.found[key] = &now
	case first.Digest != 0 && first.Stamp == corpus.Unsettled && now.digestLater: // it has settled since
		first.varied = first.varied || first.Digest != r.stamper.digest(path, now.Stamp)
	case first.State != now.State:
		first.varied = true
	}
	return info
}

// findFile does not trust the stamp of a file that was written a moment ago.
func (r *recorder) findFile(path string, stamp corpus.Stamp, info fs.FileInfo) finding {
	small := worthDigesting(path, info)
	if stamp == corpus.Unsettled && !small {
		time.Sleep(corpus.Tick)
		stamp = corpus.StampOf(path)
	}
	if stamp != corpus.Unsettled {
		return finding{State: results.State{Stamp: stamp}, digestLater: small}
	}
	digest := digestFile(path)
	return finding{State: results.State{Digest: digest}, varied: digest == 0}
}

func (r *recorder) isOwn(clean string) bool {
	for !r.own[clean] {
		end := strings.LastIndexByte(clean, filepath.Separator)
		if end <= 0 {
			return false
		}
		clean = clean[:end]
	}
	return true
}

// leaveOwn follows a path as far as it stays among the test's own files, which will be gone or
// different when the result is judged. A link or a ".." may lead out of those, to the path that it returns.
func (r *recorder) leaveOwn(path string, followsLink bool) (outside string, isOwn bool) {
	const separator, mostLinks = string(filepath.Separator), 40
	for range mostLinks {
		before, _, goesUp := strings.Cut(path+separator, separator+".."+separator)
		if !r.isOwn(filepath.Clean(before)) {
			return path, false
		}
		if !goesUp && !r.madeLinks {
			return path, true
		}
		next, left := r.stepOut(path, followsLink)
		if !left {
			return path, true
		}
		path = next
	}
	return path, true
}

// stepOut rewrites a path at the first of the test's own links or ".." steps.
func (r *recorder) stepOut(path string, followsLink bool) (next string, rewritten bool) {
	const separator = string(filepath.Separator)
	steps := strings.Split(path, separator)
	for i := 1; i < len(steps); i++ {
		folder, rest := filepath.Clean(strings.Join(steps[:i], separator)+separator), steps[i+1:]
		if steps[i] == ".." {
			return strings.Join(append([]string{filepath.Dir(folder)}, rest...), separator), true
		}
		here := filepath.Join(folder, steps[i])
		if !r.isOwn(here) || len(rest) == 0 && !followsLink {
			continue
		}
		target, err := os.Readlink(here)
		if err != nil {
			continue
		}
		if !filepath.IsAbs(target) {
			target = folder + separator + target
		}
		return strings.Join(append([]string{target}, rest...), separator), true
	}
	return path, false
}

// dependencies ends the recording. They are in order of their paths.
func (r *recorder) dependencies() []results.Dependency {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	list := make([]results.Dependency, 0, len(r.found)+1)
	if r.lost {
		list = append(list, results.Dependency{Aspect: results.Unseen})
	}
	for key, found := range r.found {
		r.settle(key, found)
		d := results.Dependency{Path: key.path, Aspect: key.aspect, State: found.State}
		if found.varied {
			d.Aspect, d.State = results.Unseen, results.State{}
		}
		list = append(list, d)
	}
	results.SortDependencies(list)
	return list
}

// settle makes sure that a file's digest is of what the test read, which was some time after the recorder looked.
func (r *recorder) settle(key aspectOf, found *finding) {
	unsettled := key.aspect == results.Content && found.Stamp == corpus.Unsettled && found.Digest != 0
	if !found.digestLater && !unsettled {
		return
	}
	now, info := r.stamper.look(key.path, key.aspect)
	switch {
	case found.digestLater && now.Stamp == found.Stamp:
		found.Digest = r.stamper.digest(key.path, now.Stamp)
	case found.digestLater:
		found.varied = true
	case isFileContent(key.aspect, info):
		found.Stamp = now.Stamp
		found.varied = found.varied || r.stamper.digest(key.path, now.Stamp) != found.Digest
	}
}

// takeReads returns the files that a process group has read since it was last asked, or with 0 those of all groups.
func (r *recorder) takeReads(group int) (reads []fs.FileInfo) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for reader, read := range r.reads {
		if group == 0 || reader == group {
			reads = append(reads, read...)
			delete(r.reads, reader)
		}
	}
	return reads
}
