package query_test

import (
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
	"litscope/store"
)

var names = []string{"IV1", "IV2", "scf.for", "%arg0", "42"}

// plainScan is the reference: no index, and a regex on each line. It knows the one kind of ignore file that the edits write.
func plainScan(t *testing.T, root, folder, name string) (found []string) {
	re := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(name) + `(\W|$)`)
	ignored, _ := os.ReadFile(filepath.Join(root, ".ignore"))
	var paths []string
	must(t, fs.WalkDir(os.DirFS(root), folder, func(path string, entry fs.DirEntry, err error) error {
		if path != folder && (entry.Name()[0] == '.' || entry.Name() == string(ignored)) {
			if entry.IsDir() {
				return fs.SkipDir
			}
		} else if err == nil && entry.Type().IsRegular() {
			paths = append(paths, path)
		}
		return err
	}))
	slices.Sort(paths)
	for _, path := range paths {
		text, err := os.ReadFile(filepath.Join(root, path))
		must(t, err)
		for i, line := range strings.Split(string(text), "\n") {
			if strings.Contains(line, name) && re.MatchString(line) {
				found = append(found, fmt.Sprintf("%s:%d:%s", path, i+1, line))
			}
		}
	}
	return found
}

// editor changes a corpus at random. Many of its edits fail, as on a path that is not there, and that is fine.
type editor struct {
	*rand.Rand
	root, outside string
}

func (e editor) folder() string {
	path := e.root
	for range e.IntN(3) {
		path = filepath.Join(path, []string{"a", "a.b", "c", ".hidden"}[e.IntN(4)])
	}
	return path
}

func (e editor) file() string {
	return filepath.Join(e.folder(), []string{"a.ll", "b.ll", "c"}[e.IntN(3)])
}

func (e editor) text() []byte {
	var text []byte
	for range []int{1, 3, 200, 6000}[e.IntN(4)] {
		if e.IntN(20) == 0 || len(text) == 0 {
			text = fmt.Appendf(text, "x %s y\n", names[e.IntN(len(names))])
		} else {
			text = append(text, "some other words, which are here to fill blocks\n"...)
		}
	}
	return text
}

func (e editor) edit() {
	file := e.file()
	switch e.IntN(13) {
	case 0:
		os.Remove(file)
	case 1:
		os.Rename(file, e.file())
	case 2:
		os.Rename(e.folder(), e.folder()+"/c")
	case 3:
		if folder := e.folder(); folder != e.root {
			os.RemoveAll(folder)
		}
	case 4, 5: // neither the size nor the time shows this one
		if info, err := os.Stat(file); err == nil {
			text, _ := os.ReadFile(file)
			os.WriteFile(file, []byte(strings.NewReplacer("IV1", "IV2", "IV2", "IV1").Replace(string(text))), 0o666)
			os.Chtimes(file, info.ModTime(), info.ModTime())
		}
	case 6:
		os.WriteFile(filepath.Join(e.root, ".ignore"), []byte([]string{"", "a", "b.ll"}[e.IntN(3)]), 0o666)
	case 7: // a folder leaves and comes back, changed
		if folder := e.folder(); folder != e.root && os.Rename(folder, e.outside) == nil {
			os.WriteFile(filepath.Join(e.outside, "a.ll"), e.text(), 0o666)
			os.Rename(e.outside, folder)
		}
	default:
		os.MkdirAll(filepath.Dir(file), 0o777)
		os.WriteFile(file, e.text(), 0o666)
	}
}

func startWatcher(t *testing.T, root string) {
	if !indexer.CanWatch {
		t.Skip("this system has no watcher")
	}
	ctx, stop := context.WithCancel(context.Background())
	listening, ended := make(chan bool), make(chan error, 1)
	go func() {
		ended <- indexer.Watch(ctx, root, 0, func(*indexer.Resident) func() {
			close(listening)
			return func() {}
		})
	}()
	select {
	case <-listening:
	case err := <-ended:
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stop()
		must(t, <-ended)
	})
	if status, _ := indexer.WatcherStatus(root); strings.Contains(status, "sweep") {
		t.Skip("cannot watch the temporary folder: " + status)
	}
}

func update(t *testing.T, root string) {
	c, err := corpus.Open(root)
	must(t, err)
	view, err := indexer.Update(t.Context(), c, indexer.Options{})
	must(t, err)
	view.Index.Close()
}

func checkAgainstScan(t *testing.T, root, folder, name string, options indexer.Options) {
	t.Helper()
	got, err := search(t, root, query.Request{Query: query.Refs(name)}, options, folder)
	if diff := cmp.Diff(plainScan(t, root, folder, name), got); err != nil || diff != "" {
		t.Errorf("refs %s %s: %v (-scan +index):\n%s", name, folder, err, diff)
	}
}

func TestEveryAnswerAfterAnEditIsThatOfAPlainScan(t *testing.T) {
	for _, watched := range []bool{false, true} {
		for seed := range uint64(3) {
			t.Run(fmt.Sprintf("watched=%v,seed=%d", watched, seed), func(t *testing.T) {
				root := newRoot(t)
				if watched {
					startWatcher(t, root)
				}
				e := editor{rand.New(rand.NewPCG(seed, 1)), root, filepath.Join(t.TempDir(), "away")}
				for step := 0; step < 150 && !t.Failed(); step++ {
					for range 1 + e.IntN(3) {
						e.edit()
					}
					if e.IntN(12) == 0 {
						time.Sleep(corpus.Tick * time.Duration(e.IntN(2))) // with and without stamps that have settled
						update(t, root)
					}
					folder := "."
					if info, err := os.Stat(filepath.Join(root, "a")); err == nil && info.IsDir() && e.IntN(4) == 0 {
						folder = "a"
					}
					checkAgainstScan(t, root, folder, names[e.IntN(len(names))], indexer.Options{NoWatcher: !watched})
				}
			})
		}
	}
}

// filledRoot returns an indexed corpus whose stamps have settled.
func filledRoot(t *testing.T, files int) (string, editor) {
	root := newRoot(t)
	e := editor{Rand: rand.New(rand.NewPCG(7, 7)), root: root}
	for i := range files {
		write(t, root, fmt.Sprintf("d%d/%d.ll", i%5, i), string(e.text()))
	}
	time.Sleep(corpus.Tick)
	update(t, root)
	return root, e
}

func TestADamagedIndexGivesNoWrongLineAndIsReplaced(t *testing.T) {
	root, e := filledRoot(t, 30)
	cache, err := store.Folder(root)
	must(t, err)
	for trial := 0; trial < 90 && !t.Failed(); trial++ {
		files, _ := filepath.Glob(filepath.Join(cache, "index-*"+[]string{".db", ".files"}[trial%2]))
		if len(files) != 1 {
			t.Fatalf("the index has %q", files)
		}
		layer := files[0]
		damaged, err := os.ReadFile(layer)
		must(t, err)
		at := e.IntN(len(damaged))
		switch trial % 3 {
		case 0:
			damaged = damaged[:at]
		case 1:
			clear(damaged[at&^4095 : min(at|4095+1, len(damaged))])
		case 2:
			for range 100 {
				damaged[e.IntN(len(damaged))] ^= 1 << e.IntN(8)
			}
		}
		must(t, os.WriteFile(layer, damaged, 0o600))
		checkAgainstScan(t, root, ".", names[trial%len(names)], indexer.Options{Warn: func(err error) { t.Error(err) }})
		if !store.Indexed(root) {
			t.Error("the index was not built again")
		}
		must(t, os.RemoveAll(cache)) // damage that the query did not meet
		update(t, root)
	}
}

func TestAnIndexCutShortWhileOpenGivesNoWrongLine(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows refuses to cut a mapped file")
	}
	root, _ := filledRoot(t, 30)
	selection, err := indexer.Select(t.Context(), root, nil, indexer.Options{})
	must(t, err)
	defer selection.Close()
	cache, err := store.Folder(root)
	must(t, err)
	must(t, os.Truncate(filepath.Join(cache, "index-"+store.Format+"-0.files"), 0))
	view := selection.Targets[0].View
	files := 0
	must(t, view.Use(t.Context(), func() error { return view.Index.Under("", func(store.Entry) { files++ }) }))
	if files != 30 {
		t.Errorf("the index lists %d files", files)
	}
}

func TestQueriesAndUpdatesRunAtOnce(t *testing.T) {
	root, e := filledRoot(t, 30)
	want := plainScan(t, root, ".", "IV1")
	var queries sync.WaitGroup
	for range 4 {
		queries.Go(func() {
			for range 25 {
				if got, err := search(t, root, query.Request{Query: query.Refs("IV1")}, indexer.Options{}); err != nil || !slices.Equal(got, want) {
					t.Errorf("%d lines, not %d: %v", len(got), len(want), err)
				}
			}
		})
	}
	for range 20 {
		write(t, root, fmt.Sprintf("new/%d.ll", e.IntN(8)), strings.ReplaceAll(string(e.text()), "IV1", "IV3"))
		update(t, root)
	}
	queries.Wait()
}

func TestTheWatcherSeesWhatRaisesNoEventOfItsOwn(t *testing.T) {
	root, _ := filledRoot(t, 5)
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Link(filepath.Join(root, "d0/0.ll"), link))
	time.Sleep(corpus.Tick)
	update(t, root)
	startWatcher(t, root)
	checkAgainstScan(t, root, ".", "IV1", indexer.Options{})

	must(t, os.WriteFile(link, []byte("through a hard link\n"), 0o666))
	checkAgainstScan(t, root, ".", "link", indexer.Options{})

	must(t, os.Link(filepath.Join(root, "d1/1.ll"), filepath.Join(root, "d2/twin.ll")))
	write(t, root, "d2/twin.ll", "through a new link\n")
	checkAgainstScan(t, root, ".", "link", indexer.Options{})

	write(t, filepath.Dir(root), ".ignore", "*.ll\n")
	if got, err := search(t, root, query.Request{Query: query.Refs("link")}, indexer.Options{}); err != nil || len(got) > 0 {
		t.Errorf("an ignore file above the root leaves %q, %v", got, err)
	}
	must(t, os.Remove(filepath.Join(filepath.Dir(root), ".ignore")))

	// More events than the kernel's queue holds, and only then the one that matters.
	var busy [2]*os.File
	for i := range busy {
		file, err := os.Create(filepath.Join(root, fmt.Sprint(".busy", i)))
		must(t, err)
		defer file.Close()
		busy[i] = file
	}
	for i := range 40000 {
		busy[i%2].WriteAt([]byte{0}, 0)
	}
	write(t, root, "d1/late.ll", "late link\n")
	checkAgainstScan(t, root, ".", "link", indexer.Options{})
}

func TestTheWatcherIndexesChangesWhileMoreAreMade(t *testing.T) {
	root, e := filledRoot(t, 30)
	startWatcher(t, root)
	state := func() uint64 {
		selection, err := indexer.Select(t.Context(), root, nil, indexer.Options{NoUpdate: true})
		must(t, err)
		defer selection.Close()
		return selection.Targets[0].View.Index.ID()
	}
	cache, err := store.Folder(root)
	must(t, err)
	for round := range 2 {
		before := state()
		write(t, root, fmt.Sprint("large", round), strings.Repeat("enough text to be worth a layer\n", 200000))
		for deadline := time.Now().Add(time.Minute); state() == before; time.Sleep(time.Millisecond) {
			if scratch, _ := filepath.Glob(filepath.Join(cache, "*.tmp")); len(scratch) > 0 { // it is writing
				write(t, root, fmt.Sprintf("d0/%d.ll", 5*e.IntN(6)), string(e.text()))
				os.Remove(filepath.Join(root, fmt.Sprintf("d1/%d.ll", 1+5*e.IntN(6))))
			} else if time.Now().After(deadline) {
				t.Fatal("the watcher never updated the index")
			}
		}
		for _, name := range names {
			checkAgainstScan(t, root, ".", name, indexer.Options{})
		}
	}
}

func TestTheWatcherLeaves(t *testing.T) {
	if !indexer.CanWatch {
		t.Skip("this system has no watcher")
	}
	for why, cause := range map[string]func(root string) time.Duration{
		"idle":        func(string) time.Duration { return time.Millisecond },
		"corpus gone": func(root string) time.Duration { os.RemoveAll(root); return 0 },
		"cache gone": func(string) time.Duration {
			time.AfterFunc(300*time.Millisecond, func() { os.RemoveAll(os.Getenv("LITSCOPE_CACHE")) })
			return 0
		},
	} {
		t.Run(why, func(t *testing.T) {
			root := newRoot(t)
			ctx, stop := context.WithTimeout(t.Context(), time.Minute)
			defer stop()
			if err := indexer.Watch(ctx, root, cause(root), func(*indexer.Resident) func() { return func() {} }); err != nil || ctx.Err() != nil {
				t.Errorf("the watcher stayed: %v", err)
			}
		})
	}
}

func TestASmallFolderDoesNotWaitForALargeTree(t *testing.T) {
	root := newRoot(t)
	write(t, root, "small/a.ll", "IV1\n")
	write(t, root, "large/sparse", "")
	must(t, os.Truncate(filepath.Join(root, "large/sparse"), 100<<20))
	checkAgainstScan(t, root, "small", "IV1", indexer.Options{})
	if store.Indexed(root) {
		t.Error("the whole tree was indexed")
	}
}

func TestFilesThatCannotBeReadAreNamed(t *testing.T) {
	root := newRoot(t)
	write(t, root, "a.ll", "IV1\n")
	write(t, root, "huge.ll", strings.Repeat("text\n", 20000))
	must(t, os.Truncate(filepath.Join(root, "huge.ll"), corpus.MaxFileSize+1<<20))
	want := []string{"a.ll:1:IV1", "huge.ll: 257 MB is over the limit of 256 MB for one file; exclude it in .litscope.toml"}
	if os.Geteuid() > 0 {
		must(t, os.WriteFile(filepath.Join(root, "secret.ll"), []byte("IV1\n"), 0))
		want = append(want, "secret.ll: permission denied")
	}
	time.Sleep(corpus.Tick)
	for range 2 {
		got, err := search(t, root, query.Request{Query: query.Refs("IV1")}, indexer.Options{})
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}
