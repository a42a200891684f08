package prose

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/blevesearch/bleve/v2"
	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/store"
)

// Documents is a set of documents, which is indexed when a search needs it.
type Documents struct {
	// Name tells this set from others. Each has an index of its own, as ranks depend on the whole set.
	Name string
	// State changes whenever a document may have. Empty means unknown.
	State string
	// Stamps lists the documents by id.
	Stamps func() (map[string]corpus.Stamp, error)
	// Write puts those documents into the index for which changed is true.
	Write func(changed func(id string) bool, index *Index) error
}

// keptIndexes is how many sets' indexes a cache folder keeps.
const keptIndexes = 8

// Search returns the ids of the best documents for a text. It keeps its index in
// the cache folder of the corpus at root, or in memory if that cannot be written or a suspended process holds it.
func Search(ctx context.Context, root string, documents Documents, text string, limit int) (ids []string, err error) {
	if cache, err := store.MakeFolder(root); err == nil {
		s := shelf{filepath.Join(cache, "prose", fmt.Sprintf("%s-%016x", store.Format, xxhash.Sum64String(documents.Name))), documents}
		if ids, err = s.search(ctx, text, limit); err == nil || ctx.Err() != nil {
			return ids, err
		}
	}
	index, err := create("")
	if err != nil {
		return nil, err
	}
	defer index.Close()
	if _, err := fill(index, documents, nil); err != nil {
		return nil, err
	}
	return search(ctx, index, text, limit)
}

// A shelf is a folder with a bleve index, the stamps of its documents, and a seal. The
// seal is written last and names the state and the index's files, so it vouches for all.
type shelf struct {
	folder string
	Documents
}

func (s shelf) path(name string) string { return filepath.Join(s.folder, name) }

func (s shelf) search(ctx context.Context, text string, limit int) (ids []string, err error) {
	if err := os.MkdirAll(s.folder, 0o700); err != nil {
		return nil, err
	}
	// bleve's own lock would make a second process wait for ever.
	unlock, err := store.LockFile(ctx, filepath.Dir(s.folder)+".lock", true)
	if err != nil {
		return nil, err
	}
	defer unlock()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { // bleve maps its files, and trusts them
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil && ctx.Err() == nil {
			os.RemoveAll(s.folder)
		}
	}()
	seal, _ := os.ReadFile(s.path("seal"))
	files, state, _ := strings.Cut(string(seal), "\n")
	if sound := files == s.describeFiles(); !sound || state != s.State || state == "" {
		if err := s.update(sound); err != nil {
			return nil, err
		}
	}
	index, err := bleve.OpenUsing(s.path("index"), map[string]any{"read_only": true})
	if err != nil {
		return nil, err
	}
	defer index.Close()
	return search(ctx, index, text, limit)
}

// describeFiles sums up the names, sizes and times of the shelf's files.
func (s shelf) describeFiles() string {
	sum := xxhash.New()
	_ = filepath.WalkDir(s.folder, func(path string, entry fs.DirEntry, err error) error { // a failure gives another sum
		if err == nil && !entry.IsDir() && entry.Name() != "seal" {
			if info, err := entry.Info(); err == nil {
				fmt.Fprintln(sum, path, info.Size(), info.ModTime().UnixNano())
			}
		}
		return err
	})
	return fmt.Sprint(sum.Sum64())
}

func (s shelf) update(sound bool) (err error) {
	var index bleve.Index
	known := map[string]corpus.Stamp{}
	if os.Remove(s.path("seal")); sound {
		var listing []byte
		if listing, err = os.ReadFile(s.path("stamps")); err != nil {
			return err
		}
		for entry := range strings.SplitSeq(string(listing), "\x00") {
			if digits, id, found := strings.Cut(entry, " "); found {
				stamp, _ := strconv.ParseUint(digits, 10, 64)
				known[id] = corpus.Stamp(stamp)
			}
		}
		index, err = bleve.Open(s.path("index"))
	} else if err = os.RemoveAll(s.path("index")); err == nil {
		s.evict()
		index, err = create(s.path("index"))
	}
	if err != nil {
		return err
	}
	stamps, err := fill(index, s.Documents, known)
	if err = errors.Join(err, index.Close()); err != nil {
		return err
	}
	var listing []byte
	for id, stamp := range stamps {
		listing = fmt.Appendf(listing, "%d %s\x00", stamp, id)
	}
	if err := os.WriteFile(s.path("stamps"), listing, 0o600); err != nil {
		return err
	}
	return os.WriteFile(s.path("seal"), []byte(s.describeFiles()+"\n"+s.State), 0o600)
}

// fill brings an index that has the known documents up to date, and returns the stamps that it has then.
func fill(index bleve.Index, documents Documents, known map[string]corpus.Stamp) (map[string]corpus.Stamp, error) {
	stamps, err := documents.Stamps()
	if err != nil {
		return nil, err
	}
	changed := func(id string) bool { return !known[id].Same(stamps[id]) }
	ix := &Index{index: index, batch: index.NewBatch()}
	for id := range known {
		if changed(id) {
			ix.batch.Delete(id)
		}
	}
	if err := documents.Write(changed, ix); err != nil {
		return nil, err
	}
	return stamps, ix.flush()
}

// evict removes the shelves that were updated longest ago.
func (s shelf) evict() {
	entries, _ := os.ReadDir(filepath.Dir(s.folder))
	var shelves []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != filepath.Base(s.folder) {
			shelves = append(shelves, info)
		}
	}
	slices.SortFunc(shelves, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range shelves[min(len(shelves), keptIndexes-1):] {
		os.RemoveAll(filepath.Join(filepath.Dir(s.folder), old.Name()))
	}
}
