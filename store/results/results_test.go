package results_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"litscope/corpus"
	"litscope/store/results"
)

var tests = &corpus.Corpus{Root: filepath.FromSlash("/tree/tests")}

func create(t *testing.T) *results.DB {
	t.Helper()
	db, err := results.Create(tests)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return db
}

func put(t *testing.T, db *results.DB, path string, output []byte) *results.Record {
	record := &results.Record{
		Path: path, Root: tests.Root, Conditions: results.Conditions{Config: 1 << 63, Settings: 2}, Setup: results.Setup{Bin: []string{"/bin"}},
		Result: &results.Result{
			Status: results.Fail, Views: []results.View{{File: "a", Seen: 1<<64 - 1}}, Failure: &results.Failure{Cause: results.CheckFailed},
			Calls:        []results.Call{{Line: 1, Args: []string{"-DX=\xe9"}, File: path, Input: output, Checks: []byte("CHECK: x")}},
			Dependencies: []results.Dependency{{Path: "op\xfft", Aspect: results.Content, State: results.State{Stamp: 1 << 63, Digest: 3}}},
		},
	}
	if err := db.Put(results.Pack(record)); err != nil {
		t.Error(err)
	}
	return record
}

func TestARecordComesBackWhole(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	db := create(t)
	want := put(t, db, "it's/ä.ll", []byte("out\x00\xff"))
	got, err := db.Get(want.Path)
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestARecordIsFoundFromAnotherRoot(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	put(t, create(t), "a.ll", nil)
	db, err := results.Open(&corpus.Corpus{Root: filepath.Dir(tests.Root)})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if record, err := db.Get("tests/a.ll"); record == nil || record.Result.Calls[0].File != "tests/a.ll" {
		t.Errorf("got %+v, %v", record, err)
	}
}

func TestSummariesStayInTheirFolder(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	db := create(t)
	for _, path := range []string{"a", "a-b", "a.ll", "a/b/c", "a0", "é"} {
		put(t, db, path, nil)
	}
	for folder, want := range map[string][]string{"a": {"a", "a/b/c"}, "a.ll": {"a.ll"}, "": {"a", "a-b", "a.ll", "a/b/c", "a0", "é"}} {
		summaries, err := db.Summaries(folder)
		var got []string
		for _, summary := range summaries {
			got = append(got, summary.Path)
		}
		if !slices.Equal(got, want) || err != nil {
			t.Errorf("in %q: got %q, %v", folder, got, err)
		}
	}
}

func TestTheBudgetTakesTheOldestOutputAndNoVerdict(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	db := create(t)
	db.Budget = 1 << 20
	noise := make([]byte, 400<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, path := range []string{"a", "b", "a", "c"} {
		put(t, db, path, noise)
	}
	for path, dropped := range map[string]bool{"a": false, "b": true, "c": false} {
		if record, err := db.Get(path); err != nil || record.Result.Calls[0].Dropped != dropped {
			t.Errorf("%s: dropped should be %t (%v)", path, dropped, err)
		}
	}
}

func TestWritersSideBySide(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			db, err := results.Create(tests)
			if err != nil {
				t.Error(err)
				return
			}
			defer db.Close()
			for i := range 10 {
				put(t, db, fmt.Sprint(writer, "/", i), nil)
			}
		})
	}
	writers.Wait()
	if summaries, err := create(t).Summaries(""); len(summaries) != 40 {
		t.Errorf("got %d results, %v", len(summaries), err)
	}
}

func TestADamagedFileIsReplaced(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("LITSCOPE_CACHE", cache)
	create(t).Close()
	files, _ := filepath.Glob(filepath.Join(cache, "results*"))
	if err := os.WriteFile(files[0], []byte("this is no database at all"), 0o600); err != nil {
		t.Fatal(err)
	}
	reader, err := results.Open(tests)
	if err != nil {
		t.Fatal(err)
	}
	if record, err := reader.Get("a"); record != nil || err != nil {
		t.Errorf("got %v, %v", record, err)
	}
	put(t, create(t), "a", nil)
}
