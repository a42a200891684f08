package store_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"litscope/corpus"
	"litscope/store"
)

// A content is what the tests' files hold: a word in each block, which is a symbol too.
type content struct {
	size  int64
	words []string
}

// write adds a layer in which the changed paths have their present content, in several batches.
func write(t *rapid.T, folder string, files map[string]content, changed map[string]bool) {
	ix := store.Open(folder, 1)
	defer ix.Close()
	var stale []store.FileID
	must(t, ix.Under("", func(entry store.Entry) {
		if changed[string(entry.Path)] {
			stale = append(stale, entry.ID)
		}
	}))
	var fresh []corpus.File
	for path, file := range files {
		if changed[path] {
			fresh = append(fresh, corpus.File{Path: path, Size: file.size, Stamp: corpus.Stamp(file.size)})
		}
	}
	writer, err := ix.NewWriter(stale, fresh, rapid.SampledFrom([]int64{0, 1 << 40}).Draw(t, "limit"))
	must(t, err)
	ix.Close()
	defer writer.Close()
	batch, start := store.NewBatch(), 0
	for place := range writer.Files {
		file := &writer.Files[place]
		batch.StartFile(place)
		for block, word := range files[file.Path].words {
			file.Blocks = file.Blocks.Append(len(word), 1)
			batch.StartBlock(block)
			batch.AddWord([]byte(word), 0, len(word))
			batch.Add(store.FirstSymbolKind, []byte(word), uint32(block), uint32(len(word)))
		}
		if place == len(writer.Files)-1 || rapid.Bool().Draw(t, "drain") {
			must(t, writer.Drain(batch, start))
			start = place + 1
		}
	}
	must(t, writer.Commit())
}

// read rebuilds the files from the postings of one kind.
func read(t *rapid.T, folder string, kind store.Kind) map[string]content {
	ix := store.Open(folder, 1)
	defer ix.Close()
	scope, err := ix.Scope("")
	must(t, err)
	files, paths := map[string]content{}, map[store.FileID]string{}
	must(t, ix.Files(scope.IDs(), func(file store.File) {
		paths[file.ID] = file.Path
		files[file.Path] = content{file.Size, make([]string, len(maps.Collect(file.Blocks.All())))}
	}))
	must(t, ix.Terms(store.Names{Kind: kind}, func(term *store.Term) bool {
		for posting := range term.Postings(scope) {
			files[paths[posting.File]].words[posting.At] += string(term.Name)
			if kind != store.Word && int(posting.Detail) != len(term.Name) {
				t.Errorf("%s has the detail %d", term.Name, posting.Detail)
			}
		}
		return true
	}))
	return files
}

func TestLayersGiveBackWhatWasWritten(t *testing.T) {
	word := rapid.OneOf(
		rapid.StringMatching(`[aAbB_]{1,3}`),
		rapid.StringMatching(`[a-zA-Z]{7,10}`),
		rapid.Custom(func(t *rapid.T) string { // long enough to fill several pages
			return rapid.StringMatching(`[a-z]{2}`).Draw(t, "start") + strings.Repeat("x", store.MaxWord-2)
		}))
	home := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		folder, err := os.MkdirTemp(home, "")
		must(t, err)
		files := map[string]content{}
		for range rapid.IntRange(1, 4).Draw(t, "layers") {
			changed := map[string]bool{}
			for _, number := range rapid.SliceOfN(rapid.IntRange(0, 9), 1, 8).Draw(t, "changed") {
				path := fmt.Sprintf("d%d/f%d", number%3, number)
				changed[path] = true
				files[path] = content{rapid.Int64Range(0, 1<<24).Draw(t, "size"), rapid.SliceOfN(word, 0, 30).Draw(t, "words")}
				if len(files[path].words) == 0 {
					delete(files, path)
				}
			}
			write(t, folder, files, changed)
			for _, kind := range []store.Kind{store.Word, store.FirstSymbolKind} {
				diff := cmp.Diff(files, read(t, folder, kind), cmp.AllowUnexported(content{}))
				if diff != "" {
					t.Fatalf("terms of kind %d, after changing %v:\n%s", kind, slices.Sorted(maps.Keys(changed)), diff)
				}
			}
		}
	})
}

func must(t *rapid.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
