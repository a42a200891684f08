package execute

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/store/results"
)

// maxDigested is the size of the largest file whose content is digested.
const maxDigested = 8 << 20

// A Stamper judges dependencies, each only once, so make a new one for each question. For the tests
// that it is given to, it only remembers what it has read of each version of a file. It is safe for concurrent use.
type Stamper struct {
	groups       memo[*results.Group, bool]
	judged       memo[results.Dependency, bool]
	digests      memo[version, uint64]
	interpreters memo[version, string]
	folders      sync.Map // from a path to a knownFolder
}

// A version is a regular file with a settled stamp.
type version struct {
	path  string
	stamp corpus.Stamp
}

type memo[Key comparable, Value any] struct{ values sync.Map }

func (m *memo[Key, Value]) get(key Key, compute func() Value) Value {
	once, known := m.values.Load(key)
	if !known {
		once, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() Value)()
}

// Changed reports whether any dependency of a group is no longer as it was.
func (s *Stamper) Changed(group *results.Group) bool {
	return s.groups.get(group, func() bool { return slices.ContainsFunc(group.Dependencies, s.Differs) })
}

// Differs reports whether a dependency is no longer as it was.
func (s *Stamper) Differs(d results.Dependency) bool {
	return d.Aspect == results.Unseen || s.judged.get(d, func() bool {
		now, info := s.look(d.Path, d.Aspect)
		if !isFileContent(d.Aspect, info) {
			return now != d.State
		}
		if now.Stamp.Same(d.State.Stamp) {
			return false
		}
		return d.State.Digest == 0 || !worthDigesting(d.Path, info) || s.digest(d.Path, now.Stamp) != d.State.Digest
	})
}

func isFileContent(aspect results.Aspect, info fs.FileInfo) bool {
	return aspect == results.Content && info != nil && info.Mode().IsRegular()
}

// worthDigesting leaves out shared libraries, which every tool loads and nobody saves again unchanged.
func worthDigesting(path string, info fs.FileInfo) bool {
	name := filepath.Base(path)
	return info.Size() <= maxDigested && !strings.HasSuffix(name, ".so") && !strings.Contains(name, ".so.")
}

// look returns the state of a path, less the digest of a regular file's content. The info is nil if nothing is there.
func (s *Stamper) look(path string, aspect results.Aspect) (state results.State, info fs.FileInfo) {
	stat := os.Stat
	if aspect == results.Link {
		stat = os.Lstat
	}
	info, err := stat(path)
	switch {
	case err != nil:
		return state, nil
	case isFileContent(aspect, info):
		state.Stamp = corpus.StampOf(path)
	case aspect == results.Content && info.IsDir():
		state.Digest = s.digestFolder(path, info)
	case aspect == results.Link:
		target, _ := os.Readlink(path)
		state.Digest = xxhash.Sum64String(target)
	case aspect == results.Listing:
		state.Digest = digestListing(path, info)
	default:
		state.Digest = xxhash.Sum64String(info.Mode().Type().String())
	}
	return state, info
}

type knownFolder struct {
	info   fs.FileInfo
	digest uint64
}

// digestFolder stands for where a path leads, since what a test reads from there is known by that place.
func (s *Stamper) digestFolder(path string, info fs.FileInfo) uint64 {
	loaded, _ := s.folders.Load(path)
	known, found := loaded.(knownFolder)
	if !found || !os.SameFile(known.info, info) {
		real, _ := filepath.EvalSymlinks(path)
		known = knownFolder{info, xxhash.Sum64String(real + info.Mode().String())}
		s.folders.Store(path, known)
	}
	return known.digest
}

func digestListing(path string, info fs.FileInfo) uint64 {
	digest := xxhash.New()
	if info.IsDir() {
		entries, err := os.ReadDir(path)
		for _, entry := range entries {
			fmt.Fprintf(digest, "%s/%d/", entry.Name(), entry.Type())
		}
		fmt.Fprint(digest, err == nil)
	}
	return digest.Sum64()
}

// digest stands for a regular file's place, mode and bytes. It is 0 unless the file has that stamp to the end.
func (s *Stamper) digest(path string, stamp corpus.Stamp) uint64 {
	if stamp == corpus.Unsettled {
		return digestFile(path)
	}
	return s.digests.get(version{path, stamp}, func() uint64 {
		digest := digestFile(path)
		if corpus.StampOf(path) != stamp {
			return 0
		}
		return digest
	})
}

func digestFile(path string) uint64 {
	file, err := openWithoutWaiting(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	return digestContent(path, info.Mode(), io.LimitReader(file, maxDigested+1))
}

func digestContent(path string, mode fs.FileMode, content io.Reader) uint64 {
	real, _ := filepath.EvalSymlinks(path) // a tool finds its own files from there
	digest := xxhash.New()
	fmt.Fprintln(digest, real, mode)
	_, err := io.CopyBuffer(digest, content, make([]byte, 16<<10))
	if err != nil {
		return 0
	}
	return digest.Sum64()
}

// Inherited digests the user's variables that can decide a verdict.
func Inherited() uint64 { return (&Config{Env: inheritedEnvironment()}).Fingerprint() }

// AsSaved returns a result that came of some texts, by absolute path, as a result of the files
// that now hold them. It returns nil if any holds another text.
func AsSaved(result *results.Result, texts map[string][]byte) *results.Result {
	saved := *result
	saved.Dependencies = slices.Clone(result.Dependencies)
	for i, d := range saved.Dependencies {
		text, replaced := texts[d.Path]
		if !replaced || d.Aspect != results.Content {
			continue
		}
		info, err := os.Stat(d.Path)
		if err != nil {
			return nil
		}
		stamp := corpus.StampOf(d.Path)
		raw, err := os.ReadFile(d.Path)
		if err != nil || !bytes.Equal(corpus.Decode(raw), text) {
			return nil
		}
		saved.Dependencies[i].State = results.State{Stamp: stamp, Digest: digestContent(d.Path, info.Mode(), bytes.NewReader(raw))}
	}
	return &saved
}

// MayHaveRead reports whether a run can depend on a file, under any name.
func MayHaveRead(result *results.Result, abs string) bool {
	file, err := os.Stat(abs)
	return err != nil || !result.Observed() || slices.ContainsFunc(result.Dependencies, func(d results.Dependency) bool {
		if d.Aspect != results.Content || d.State == (results.State{}) {
			return false
		}
		read, err := os.Stat(d.Path)
		return err == nil && os.SameFile(read, file)
	})
}
