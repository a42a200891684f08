package suite

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"litscope/corpus"
	"litscope/corpus/git"
	"litscope/corpus/lit"
	"litscope/corpus/litconfig"
	"litscope/store"
	"litscope/store/results"
	"litscope/validate/execute"
)

// guessCost ranks a test that has never run by its size.
func guessCost(size int64) time.Duration { return time.Duration(size) * time.Microsecond }

func (p *Plan) admits(path string) bool {
	return (p.Admits == nil || p.Admits(path)) && (!p.NoLinks || p.Corpus.Direct(path))
}

// discover finds the tests when no build tree is given. The one that the tools lie in serves for those that its suites hold.
func (p *Plan) discover(ctx context.Context, found map[string]Planned) {
	var roots []string
	if build := execute.FindBuild(&p.Setup); build != "" {
		suites, err := p.load(ctx, build, found)
		if err == nil {
			roots = suites.Roots
		} else {
			p.Notes = append(p.Notes, "running without the tools' build tree: "+err.Error())
		}
	}
	p.discoverByReading(ctx, found, func(path string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return within(p.Corpus.Abs(path), root) })
	})
}

func within(abs, folder string) bool {
	return corpus.Within(filepath.ToSlash(abs), filepath.ToSlash(folder))
}

// discoverByReading takes every file that is named, and in a folder those with a RUN line that lit may collect.
func (p *Plan) discoverByReading(ctx context.Context, found map[string]Planned, leftToLit func(path string) bool) {
	configurer := execute.NewConfigurer(ctx, p.Corpus, &p.Setup)
	add := func(file corpus.File) {
		found[file.Path] = Planned{file.Path, configurer.For(file.Path), guessCost(file.Size)}
	}
	reader := corpus.Reader{Corpus: p.Corpus}
	defer reader.Close()
	for _, target := range p.Targets {
		if file, err := p.Corpus.Stat(target); err == nil {
			if _, known := found[target]; !known && p.admits(target) {
				add(file)
			}
			continue
		}
		if leftToLit(target) {
			continue
		}
		for _, file := range p.filesIn(ctx, target, map[string]bool{}) {
			if !p.admits(file.Path) || leftToLit(file.Path) || !collected(configurer, target, file.Path) {
				continue
			}
			if surelyCollected(configurer, file.Path) { // without a RUN line it is then UNRESOLVED, as under lit
				add(file)
				continue
			}
			var text []byte
			_, err := reader.Open(file.Path)
			if err == nil {
				text, _, err = reader.TestText()
			} else if corpus.Gone(err) && file.Size <= results.MaxInput { // a link, which the reader does not follow
				text, err = os.ReadFile(p.Corpus.Abs(file.Path))
			}
			if err != nil && !corpus.Gone(err) {
				p.Problems = append(p.Problems, corpus.NewProblem(file.Path, err))
			} else if corpus.RoleOf(file.Path, text, lit.Parse(text)).Runs {
				add(file)
			}
		}
	}
}

// collected goes by lit's configuration where that tells, and else by the file's name. As in lit, a folder that is named is not excluded.
func collected(configurer *execute.Configurer, target, path string) bool {
	settings := configurer.Settings(path)
	if settings.Lit.Hidden.Truth == litconfig.Yes && configurer.Settings(strings.TrimPrefix(target+"/.", "/")).Lit.Hidden == settings.Lit.Hidden {
		settings.Lit = new(*settings.Lit)
		settings.Lit.Hidden = litconfig.Fact{}
	}
	answer := settings.Collects(path).Truth
	return answer == litconfig.Yes || answer == litconfig.Unknown && !corpus.RoleByName(strings.TrimPrefix(path, target)).SetAside()
}

// surelyCollected reports whether lit's configuration is known to make a script of a file, whatever that holds.
func surelyCollected(configurer *execute.Configurer, file string) bool {
	read := configurer.Settings(file).Lit
	return read.Collects(path.Base(file)).Truth == litconfig.Yes && read.ShTest.Truth == litconfig.Yes && read.Unsupported.Truth == litconfig.No
}

// filesIn lists a folder's files and, since lit runs those too, what its symbolic links lead to and the ignored files that git tracks.
// followed has the real folders that links have led to, since each is walked once.
func (p *Plan) filesIn(ctx context.Context, folder string, followed map[string]bool) []corpus.File {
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
			continue
		}
		if _, err := os.Stat(p.Corpus.Abs(link)); corpus.Gone(err) {
			listing.Files = append(listing.Files, corpus.File{Path: link})
			continue
		}
		real := p.folderBehind(link)
		if real != "" && !p.NoLinks && !followed[real] && !corpus.RoleByName(strings.TrimPrefix(link, folder)+"/a").SetAside() {
			followed[real] = true
			listing.Files = append(listing.Files, p.filesIn(ctx, link, followed)...)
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

// folderBehind returns the real path of the folder that a link leads to. It is "" for none, and for one that holds the link.
func (p *Plan) folderBehind(link string) string {
	real, err := filepath.EvalSymlinks(p.Corpus.Abs(link))
	if err != nil {
		return ""
	}
	info, err := os.Stat(real)
	if err != nil || !info.IsDir() {
		return ""
	}
	holder, _ := filepath.EvalSymlinks(p.Corpus.Abs(corpus.Parent(link))) // the link resolves, so this does
	if slices.Contains(corpus.Ancestors(holder), real) || slices.Contains(corpus.Ancestors(p.Corpus.Abs(link)), real) {
		return ""
	}
	return real
}

// discoverWithLit takes each target that no suite holds for a problem, since nothing would judge it.
func (p *Plan) discoverWithLit(ctx context.Context, found map[string]Planned) error {
	suites, err := p.load(ctx, p.Setup.Build, found)
	if err != nil {
		return err
	}
	for _, target := range p.Targets {
		abs := p.Corpus.Abs(target)
		held := slices.ContainsFunc(suites.Roots, func(root string) bool { return within(abs, root) || within(root, abs) })
		if _, err := p.Corpus.Stat(target); err == nil {
			held = suites.Tests[abs] != nil
		}
		if !held && len(suites.Broken) == 0 {
			p.Problems = append(p.Problems, corpus.Problem{Path: target, Cause: "not run, as no suite of the build tree holds it"})
		}
	}
	return nil
}

// load has lit find the tests, and the corpus remember what it loaded.
func (p *Plan) load(ctx context.Context, build string, found map[string]Planned) (*execute.Suites, error) {
	setup := p.Setup
	setup.Build = build
	var targets []string
	for _, target := range p.Targets {
		targets = append(targets, p.Corpus.Abs(target))
	}
	suites, err := execute.LoadSuites(ctx, &setup, targets)
	if err != nil {
		return nil, err
	}
	p.Notes = suites.Notes
	for _, site := range suites.Broken {
		p.Problems = append(p.Problems, corpus.Problem{Cause: "lit can't load " + site + ", which may hold some of these tests; give --build its folder to see why"})
	}
	if _, err := store.MakeFolder(p.Corpus.Root); err == nil { // else the run says that it can keep nothing
		err = litconfig.Remember(p.Corpus.LitOptions(), setup.Build, suites.Loaded)
		if err != nil {
			p.Notes = append(p.Notes, "can't remember what lit has loaded: "+err.Error())
		}
		p.Corpus = p.Corpus.Reread(nil)
	}
	for abs, config := range suites.Tests {
		if path, inside := p.Corpus.Rel(abs); inside && p.admits(path) {
			file, _ := p.Corpus.Stat(path) // the run reports a file that can't be read
			found[path] = Planned{path, config, guessCost(file.Size)}
		}
	}
	return suites, nil
}
