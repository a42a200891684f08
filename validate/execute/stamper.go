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
	"time"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/store/results"
)

// maxHashed is the size of the largest file whose content is digested.
const maxHashed = 8 << 20

// A Stamper looks at dependencies, at each only once. Make a new one for each
// run or question. It is safe for concurrent use.
type Stamper struct{ stamps, contents sync.Map }

// Changed reports whether a dependency is no longer as it was.
func (s *Stamper) Changed(d results.Dependency) bool {
	stamp, small := s.stamp(d)
	if stamp == d.State.Stamp {
		return false
	}
	return !small || d.State.Content == 0 || s.content(d.Path) != d.State.Content
}

func (s *Stamper) current(d results.Dependency) (state results.State) {
	var small bool
	if state.Stamp, small = s.stamp(d); small {
		state.Content = s.content(d.Path)
	}
	return state
}

func (s *Stamper) stamp(d results.Dependency) (stamp corpus.Stamp, smallFile bool) {
	d.State = results.State{}
	look, _ := s.stamps.LoadOrStore(d, sync.OnceValues(func() (corpus.Stamp, bool) {
		if d.Tool {
			return stampAll(withLibraries(lookPath(d.Path, d.Search))), false
		} else if stamp, size, err := stampFile(d.Path); err == nil {
			return stamp, size <= maxHashed
		}
		return stampAll(filesIn(d.Path)), false
	}))
	return look.(func() (corpus.Stamp, bool))()
}

func (s *Stamper) content(path string) uint64 {
	read, _ := s.contents.LoadOrStore(path, sync.OnceValue(func() uint64 {
		file, err := os.Open(path)
		if err != nil {
			return 0
		}
		defer file.Close()
		digest := xxhash.New()
		if _, err := io.Copy(digest, file); err != nil {
			return 0
		}
		return digest.Sum64()
	}))
	return read.(func() uint64)()
}

// stampFile gives a file that keeps changing a stamp that it will never have again.
func stampFile(path string) (corpus.Stamp, int64, error) {
	folder := corpus.Corpus{Root: filepath.Dir(path)}
	file, err := folder.Stat(filepath.Base(path))
	if err == nil && file.Stamp == corpus.Unsettled {
		time.Sleep(corpus.Tick)
		if file, err = folder.Stat(filepath.Base(path)); file.Stamp == corpus.Unsettled {
			file.Stamp = corpus.Stamp(time.Now().UnixNano())
		}
	}
	return file.Stamp, file.Size, err
}

func stampAll(paths []string) corpus.Stamp {
	if len(paths) == 0 {
		return 0
	}
	digest := xxhash.New()
	for _, path := range paths {
		stamp, _, _ := stampFile(path)
		fmt.Fprintln(digest, path, stamp)
	}
	return corpus.Stamp(digest.Sum64())
}

// filesIn lists a folder and all below it, but for hidden folders such as .git.
func filesIn(folder string) (paths []string) {
	_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && len(paths) > 0 && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		} else if err == nil {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// AsSaved returns a result that came of some texts, by absolute path, as one of the files
// that now hold them. It returns nil if any holds another text.
func (s *Stamper) AsSaved(result *results.Result, texts map[string][]byte) *results.Result {
	saved := *result
	saved.Dependencies = slices.Clone(result.Dependencies)
	for i, d := range saved.Dependencies {
		text, replaced := texts[d.Path]
		if !replaced {
			continue
		}
		raw, err := os.ReadFile(d.Path)
		if err != nil || !bytes.Equal(corpus.Decode(raw), text) {
			return nil
		}
		saved.Dependencies[i].State = results.State{Content: xxhash.Sum64(raw)}
	}
	return &saved
}
