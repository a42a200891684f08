package indexer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"litscope/corpus"
	"litscope/store"
)

// An index that an older release built must not answer for a newer one that would have built it otherwise.
func TestTheFormatChangesWithWhatIsIndexed(t *testing.T) {
	const want = "v13 243c22476476ede5"
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	c := &corpus.Corpus{Root: t.TempDir()}
	err := os.CopyFS(c.Root, os.DirFS("../examples"))
	samples, _ := filepath.Glob("../corpus/symbol/testdata/*.txtar")
	for _, sample := range samples {
		archive, _ := txtar.ParseFile(sample)
		for i, file := range archive.Files {
			err = cmp.Or(err, os.WriteFile(c.Abs(fmt.Sprint(filepath.Base(sample), i, filepath.Base(file.Name))), file.Data, 0o666))
		}
	}
	view, failure := Update(t.Context(), c, Options{})
	if err = cmp.Or(err, failure); err != nil {
		t.Fatal(err)
	}
	defer view.Index.Close()
	digest := sha256.New()
	scope, err := view.Scope("")
	err = cmp.Or(err, view.Index.Files(scope.IDs(), func(file store.File) { fmt.Fprintln(digest, file.Path, file.Size, file.Blocks) }))
	cache, _ := store.Folder(c.Root)
	db, failure := store.OpenDatabase(filepath.Join(cache, fmt.Sprintf("index-%s-%016x.db", store.Format, view.Index.ID())), "mode=ro")
	if err = cmp.Or(err, failure); err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var pages string // less the checksums, which differ from build to build
	err = db.QueryRowContext(t.Context(), `SELECT group_concat(hex(substr(head, 1, length(head) - 4)) || hex(substr(body, 1, length(body) - 4)))
		FROM pages`).Scan(&pages)
	digest.Write([]byte(pages))
	if got := fmt.Sprintf("%s %.8x", store.Format, digest.Sum(nil)); err != nil || got != want {
		t.Errorf("the samples' index is now %q (%v); unless only the samples changed, raise store.Format, then put the new text here", got, err)
	}
}
