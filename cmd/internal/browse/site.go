// Package browse gives the values behind the web pages: pages of results and their
// counts, a file line by line, and summaries of folders. It knows nothing of HTTP.
//
// A Site is one folder on offer. Each request makes a Visit, which sees that folder
// as it is now and reaches only the files that the index covers. Paths are those of
// the corpus. They come from strangers, so they are looked up and never opened as given.
package browse

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
)

// ErrNotFound says that a path is not among those on offer.
var ErrNotFound = errors.New("there is no such file or folder among those that are indexed")

// A Refusal says what is wrong with a request.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// A Site is a folder to browse. It is safe for concurrent use.
type Site struct {
	Dir     string // absolute
	Options indexer.Options
	// Request starts each search.
	Request query.Request

	opening    sync.Mutex
	audits     auditCache
	memory     *semaphore.Weighted
	makeMemory sync.Once
}

// A Visit is a site as it is now, for one goroutine. Close it after use.
type Visit struct {
	Corpus *corpus.Corpus
	Top    string // the site's folder

	site      *Site
	selection *indexer.Selection
	target    *indexer.Target
	reserved  int64 // of the site's memory
}

// Open starts a visit.
func (s *Site) Open(ctx context.Context) (*Visit, error) {
	options := s.Options
	options.Symbols = true
	// Side by side, each would sweep and update the index, and so send the watcher and the others to sweep again.
	s.opening.Lock()
	selection, err := indexer.Select(ctx, s.Dir, nil, options)
	s.opening.Unlock()
	if err != nil {
		return nil, err
	}
	if len(selection.Targets) == 0 {
		return nil, fmt.Errorf("%s: %s", s.Dir, selection.Problems[0].Cause)
	}
	target := &selection.Targets[0]
	return &Visit{Corpus: target.View.Corpus, Top: target.Path, site: s, selection: selection, target: target}, nil
}

// Close releases the index.
func (v *Visit) Close() {
	v.keepOnly(0)
	v.selection.Close()
}

// Name is what to call the corpus.
func (v *Visit) Name() string { return filepath.Base(v.Corpus.Root) }

// confine returns the part of a path that is on offer: a folder above the site's stands for that.
func (v *Visit) confine(path string) (string, error) {
	switch path = strings.Trim(path, "/"); {
	case corpus.Within(v.Top, path):
		return v.Top, nil
	case corpus.Within(path, v.Top):
		return path, nil
	}
	return "", ErrNotFound
}

// narrowed selects one folder. Asking the indexer for it anew would let in a hidden or ignored one.
func (v *Visit) narrowed(folder string) *indexer.Selection {
	target := *v.target
	target.Path, target.Shown = folder, folder
	return &indexer.Selection{Targets: []indexer.Target{target}}
}
