package corpus

import (
	"math/rand/v2"
	"os"
	"path"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestAWalkWithKeptListingsFindsWhatAPlainOneDoes(t *testing.T) {
	c := &Corpus{Root: t.TempDir()}
	random := rand.New(rand.NewPCG(1, 2))
	anyPath := func() (joined string) {
		for range 1 + random.IntN(3) {
			joined = path.Join(joined, []string{"a", "b", "a.b", "c d", ".hidden", ".ignore"}[random.IntN(6)])
		}
		return c.Abs(joined)
	}
	edits := []func() error{
		func() error { return os.WriteFile(anyPath(), []byte([]string{"a\n", "b\n"}[random.IntN(2)]), 0o666) },
		func() error { return os.MkdirAll(anyPath(), 0o777) },
		func() error { return os.RemoveAll(anyPath()) },
		func() error { return os.Rename(anyPath(), anyPath()) },
		func() error { return os.Symlink("a", anyPath()) },
	}
	var encoded []byte
	for step := range 120 {
		for range 4 {
			_ = edits[random.IntN(len(edits))]() // many cannot be made
		}
		if step%2 == 0 {
			time.Sleep(Tick + 5*time.Millisecond)
		}
		top, listings := []string{"", "", "a"}[random.IntN(3)], DecodeListings(encoded)
		got, want := (&Walker{Corpus: c, Listings: listings}).Find(top), (&Walker{Corpus: c}).Find(top)
		diff := cmp.Diff(want, got, cmpopts.IgnoreFields(File{}, "Stamp"))
		if diff != "" {
			t.Fatalf("step %d: %s", step, diff)
		}
		encoded = listings.Encode([]string{top})
	}
}

func TestOnlyChangedFoldersAreListedAgain(t *testing.T) {
	c := &Corpus{Root: t.TempDir()}
	for _, folder := range []string{"empty", "same", "changed"} {
		check(t, os.Mkdir(c.Abs(folder), 0o777))
	}
	check(t, os.WriteFile(c.Abs("same/a.ll"), nil, 0o666))
	walk := func(encoded []byte) *Listings {
		time.Sleep(2 * Tick)
		walker := &Walker{Corpus: c, Listings: DecodeListings(encoded)}
		walker.Walk("")
		return walker.Listings
	}
	first := walk(nil)
	if !first.WorthKeeping() {
		t.Skip("this file system is not known to stamp its folders")
	}
	check(t, os.WriteFile(c.Abs("changed/b.ll"), nil, 0o666))
	second := walk(first.Encode([]string{""}))
	if len(second.fresh) != 1 || second.fresh["changed"].names != "b.ll\x00" {
		t.Errorf("listed again: %v", second.fresh)
	}
}
