package suite

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"litscope/corpus"
	"litscope/corpus/git"
	"litscope/corpus/lit"
	"litscope/store/results"
	"litscope/validate/execute"
)

// guessCost ranks a test that has never run by its size.
func guessCost(size int64) time.Duration { return time.Duration(size) * time.Microsecond }

func (s *Selection) admits(path string) bool { return s.Admits == nil || s.Admits(path) }

// discover takes every file that is named, and in a folder those with a RUN line.
func (p *Plan) discover(ctx context.Context, found map[string]Planned) {
	add := func(file corpus.File) {
		found[file.Path] = Planned{file.Path, execute.Configure(&p.Setup, p.Corpus.Settings.For(file.Path)), guessCost(file.Size)}
	}
	reader := corpus.Reader{Corpus: p.Corpus}
	defer reader.Close()
	for _, target := range p.Targets {
		if file, err := p.Corpus.Stat(target); err == nil {
			if p.admits(target) {
				add(file)
			}
			continue
		}
		for _, file := range p.filesIn(ctx, target) {
			if corpus.RoleByName(strings.TrimPrefix(file.Path, target)).SetAside() || !p.admits(file.Path) {
				continue
			}
			var text []byte
			_, err := reader.Open(file.Path)
			if err == nil {
				text, _, err = reader.TestText()
			} else if corpus.Gone(err) && file.Size <= results.MaxInput { // a link, which the reader does not follow
				text, err = os.ReadFile(p.Corpus.Abs(file.Path))
			}
			if err != nil {
				p.Problems = append(p.Problems, corpus.NewProblem(file.Path, err))
			} else if corpus.RoleOf(file.Path, text, lit.Parse(text)).Runs {
				add(file)
			}
		}
	}
}

// filesIn lists a folder's files and, since lit runs those too, its symbolic links to files and the ignored files that git tracks.
func (p *Plan) filesIn(ctx context.Context, folder string) []corpus.File {
	var mutex sync.Mutex
	var links []string
	listing := (&corpus.Walker{Corpus: p.Corpus, OnOther: func(path string) {
		mutex.Lock()
		defer mutex.Unlock()
		links = append(links, path)
	}}).Walk(folder)
	tracked := git.Tracked(ctx, p.Corpus, folder, listing.Skipped)
	listing.Files = append(listing.Files, tracked.Files...)
	p.Problems = slices.Concat(p.Problems, listing.Problems, tracked.Problems)
	slices.Sort(links)
	for _, link := range links {
		if file, err := p.Corpus.Stat(link); err == nil {
			listing.Files = append(listing.Files, file)
		} else if info, err := os.Stat(p.Corpus.Abs(link)); err == nil && info.IsDir() && !corpus.RoleByName(strings.TrimPrefix(link, folder)+"/a").SetAside() {
			p.Notes = append(p.Notes, "left out "+link+", a link to a folder; name it to run its tests")
		}
	}
	if len(listing.Files) > 0 {
		return listing.Files
	}
	if empty := p.Corpus.WhyEmpty(folder); empty != nil && empty.Filtered {
		p.Problems = append(p.Problems, corpus.Problem{Path: folder, Cause: "no file was read, as " + empty.Cause})
	}
	return nil
}

func (p *Plan) discoverWithLit(ctx context.Context, found map[string]Planned) error {
	var targets []string
	for _, target := range p.Targets {
		targets = append(targets, p.Corpus.Abs(target))
	}
	suites, err := execute.LoadSuites(ctx, &p.Setup, targets)
	if err != nil {
		return err
	}
	p.Notes = suites.Notes
	for abs, config := range suites.Tests {
		if path, inside := p.Corpus.Rel(abs); inside && p.admits(path) {
			file, _ := p.Corpus.Stat(path) // the run reports a file that can't be read
			found[path] = Planned{path, config, guessCost(file.Size)}
		}
	}
	return nil
}
