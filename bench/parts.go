package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"litscope/query/syntax"
	"litscope/store"
)

// indexPeers builds the peers' indexes, and returns cindex's time.
func (b *bench) indexPeers() float64 {
	languages := filepath.Join(b.scratch, "languages")
	if err := os.WriteFile(languages, []byte("** text\n"), 0o600); err != nil {
		panic(err)
	}
	b.indexedPeers = true
	b.time(1, "mkid", "-m", languages, "-o", filepath.Join(b.scratch, "ID"), ".")
	return b.time(1, "cindex", ".")
}

func (b *bench) index() {
	theirs, ours := b.indexPeers(), b.time(1, "litscope", "index")
	row("ms", "litscope", "cindex", "speed-up")
	row("first index", ours, theirs, fmt.Sprintf("%.2f", theirs/ours))
	fmt.Printf("%d MB on disk\n", store.Size(os.Getenv("LITSCOPE_CACHE"))/1e6)
}

func (b *bench) refs() {
	if !b.indexedPeers {
		b.indexPeers()
	}
	var fastest, ripgrep []float64
	row("ms", "refs", "csearch", "gid", "rg")
	for _, name := range b.drawWords(*nameCount) {
		ours, rg := b.time(5, "refs", "--format=grep", name), b.time(2, "rg", "-nw", name, ".")
		csearch, gid := b.time(3, "csearch", "-n", `\b`+name+`\b`), b.time(3, "gid", "-f", filepath.Join(b.scratch, "ID"), name)
		row(name, ours, csearch, gid, rg)
		fastest, ripgrep = append(fastest, min(csearch, gid, rg)/ours), append(ripgrep, rg/ours)
	}
	fmt.Printf("geometric means: %.2fx the fastest peer for each name, %.1fx ripgrep\n", geometricMean(fastest), geometricMean(ripgrep))
}

// againstRipgrep prints a command's time beside that of ripgrep with the given arguments.
func (b *bench) againstRipgrep(label string, ours float64, arguments ...string) (ratio float64) {
	rg := b.time(2, slices.Concat([]string{"rg"}, arguments, []string{"."})...)
	row(label, ours, rg, rg/ours)
	return rg / ours
}

func (b *bench) start() {
	row("ms", "litscope", "rg", "speed-up")
	b.againstRipgrep("refs IV1", b.time(20, "refs", "IV1"), "-nw", "IV1")
	b.againstRipgrep("litscope refs IV1", b.time(20, "litscope", "refs", "IV1"), "-nw", "IV1")
	b.againstRipgrep("refs IV1, with no watcher", b.time(5, "env", "LITSCOPE_WATCH=off", "refs", "IV1"), "-nw", "IV1")
	first := absent
	for range 3 {
		b.time(1, "litscope", "clean")
		first = min(first, b.time(1, "refs", "IV1"))
		b.time(1, "litscope", "index") // waits for the build that the look-up started
		b.time(1, "litscope", "watch", "--stop")
	}
	b.againstRipgrep("refs IV1, with no index", first, "-nw", "IV1")
}

func (b *bench) edit() {
	file, err := os.CreateTemp(b.corpus, "litscope-bench-*.ll")
	if err != nil {
		panic(err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	var times []float64
	for range 11 {
		fmt.Fprint(file, strings.Repeat("; CHECK: one more line with IV1\n", 100))
		times = append(times, b.time(1, "refs", "IV1"))
	}
	slices.Sort(times)
	row("ms", "litscope", "rg", "speed-up")
	b.againstRipgrep("refs IV1 right after an edit, median", times[len(times)/2], "-nw", "IV1")
}

// kinds draws symbols of under 5,000 occurrences, each as likely as the number of files that have it.
func (b *bench) kinds() {
	row("ms", "litscope", "rg", "speed-up")
	var ratios []float64
	kinds := []string{"op", "capture", "attr", "func", "value", "pass"}
	for _, kind := range kinds {
		var pool []string
		for _, line := range b.lines("litscope", "symbols", "--format=json", "--kind", kind) {
			var symbol struct {
				Name         string
				Count, Files int
			}
			if json.Unmarshal([]byte(line), &symbol) == nil && symbol.Count < 5000 {
				pool = append(pool, slices.Repeat([]string{symbol.Name}, symbol.Files)...)
			}
		}
		for i := 0; i < max(1, *nameCount/len(kinds)) && len(pool) > 0; i++ {
			name := pool[b.random.IntN(len(pool))]
			ours := b.time(5, "litscope", "search", "--format=grep", kind+":"+syntax.Quote(name))
			ratios = append(ratios, b.againstRipgrep(kind+":"+name, ours, "-nwF", "--", name))
		}
	}
	if len(ratios) > 0 {
		fmt.Printf("geometric mean %.1fx, worst %.1fx\n", geometricMean(ratios), slices.Min(ratios))
	}
}

func (b *bench) ranked() {
	row("ms", "litscope", "rg", "speed-up")
	row("the first ranked search, which builds its index", b.time(1, "litscope", "search", "text:first"))
	for _, text := range []string{"loop fusion with reduction", "tail call through a pointer", "test check function"} {
		b.againstRipgrep(text, b.time(5, "litscope", "search", `text:"`+text+`"`), "-il", strings.ReplaceAll(text, " ", "|"))
	}
}

// opsByRegex prints what follows each result of an op, in the files that are IR.
const opsByRegex = `-oIN =\s[a-z][\w.]+ -g *.{mlir,ll}`

// commands times the other forms of look-up, each beside the nearest thing that ripgrep can do.
func (b *bench) commands() {
	row("ms", "litscope", "rg", "speed-up")
	for _, pair := range [][2]string{
		{"refs --format=json entry", "--json -w entry"},
		{"refs --format=vimgrep entry", "--vimgrep -w entry"},
		{"refs entry", "-nw entry"},
		{"refs -l entry", "-lw entry"},
		{"refs -c entry", "-cw entry"},
		{"refs -i iv1", "-nwi iv1"},
		{"refs -C2 scf.for", "-nwF -C2 scf.for"},
		{"refs -g *.mlir index", "-nw -g *.mlir index"},
		{"refs no_such_name", "-nw no_such_name"},
		{"defs IV1", "-nF [[IV1:"},
		{"search refs:vpmov*", `-nw vpmov\w*`},
		{"search refs:/.*Fusion/", `-nw \w*Fusion`},
		{"search reducton~1", "-nwi reduction"},
		{"search refs:IV1|in:check", "-nw IV1"},
		{"search --format=json op:scf.for", "--json -wF scf.for"},
		{"search op:tensor.pad|pass:canonicalize|in:input", "-nwF tensor.pad"},
		{"search --scope=block op:scf.for|attr:offsets", "-nwF scf.for"},
		{"search -l path:Dialect|type:mlir", "--files -g *.mlir"},
		{"symbols --kind op", opsByRegex},
		{"symbols --kind pass --format=json", `-oIN -e -passes=\S+`},
		{"coverage", opsByRegex},
		{"coverage --by pass --format=json", opsByRegex},
		{"status", "--files"},
		{"audit", "-c CHECK"},
	} {
		b.compare(pair[0], pair[1])
	}
}

// compare takes the arguments of litscope and of ripgrep. A bar stands for a blank within a query.
func (b *bench) compare(ours, theirs string) (ratio float64) {
	argv := strings.Fields("litscope " + ours)
	for i := range argv {
		argv[i] = strings.ReplaceAll(argv[i], "|", " ")
	}
	return b.againstRipgrep(strings.Join(argv[1:], " "), b.time(5, argv...), strings.Fields(theirs)...)
}

// folders stands in the folders of random tests, as a user would, while the index is of the whole corpus.
func (b *bench) folders() {
	defer func(whole string) { b.corpus = whole }(b.corpus)
	whole, files := b.corpus, slices.Sorted(slices.Values(b.lines("rg", "-l", "RUN:")))
	ratios := map[string][]float64{}
	for range max(1, *nameCount/3) {
		folder := filepath.Dir(files[b.random.IntN(len(files))])
		b.corpus = filepath.Join(whole, folder)
		word := b.drawWords(1)[0]
		row(fmt.Sprintf("%s, %d files", folder, len(b.lines("rg", "--files"))), "litscope", "rg", "speed-up")
		for _, kind := range [][3]string{
			{"litscope refs", "refs --format=grep " + word, "-nw " + word},
			{"a regex", "search --format=grep refs:/.*" + word + "/", `-nw \w*` + word},
			{"symbols", "symbols", `-oIN [%@]?[\w.]+`},
		} {
			ratios[kind[0]] = append(ratios[kind[0]], b.compare(kind[1], kind[2]))
		}
		ratios["refs"] = append(ratios["refs"], b.againstRipgrep("the program refs", b.time(5, "refs", "--format=grep", word), "-nw", word))
	}
	for _, kind := range slices.Sorted(maps.Keys(ratios)) {
		fmt.Printf("%s: geometric mean %.1fx, worst %.1fx\n", kind, geometricMean(ratios[kind]), slices.Min(ratios[kind]))
	}
}
