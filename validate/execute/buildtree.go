package execute

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/corpus/litconfig"
	"litscope/filecheck/syntax"
	"litscope/store/results"
)

//go:embed buildtree.py
var suiteProbe []byte

// Suites are the tests that lit finds through a build tree.
type Suites struct {
	Tests  map[string]*Config // by the absolute path of the source
	Notes  []string           // what was left out
	Broken []string           // the site files that lit can't load, of the suites that may hold some of the tests
	Roots  []string           // the folders of the suites' sources
	Loaded []litconfig.Loaded
}

// LoadSuites has lit execute the configuration in s.Build, and returns the
// tests at or below the absolute targets. Nothing else in litscope executes configuration.
func LoadSuites(ctx context.Context, s *results.Setup, targets []string) (*Suites, error) {
	sites := findSites(realPath(s.Build))
	if len(sites) == 0 {
		return nil, fmt.Errorf("%s holds no lit.site.cfg.py; give --build a configured build tree, or one suite's folder in it", s.Build)
	}
	program := findLit(s)
	if program == nil {
		return nil, errors.New("--build needs lit, and found none in the build tree or on PATH; name it with --lit")
	}
	var answer struct {
		Configs              []*Config
		Tests                map[string][]int
		Notes, Broken, Roots []string
		Loaded               []litconfig.Loaded
	}
	if err := askLit(ctx, s, program, sites, targets, &answer); err != nil {
		return nil, err
	}
	for _, config := range answer.Configs {
		for i, substitution := range config.Substitutions {
			compiled, err := litconfig.Compile(substitution.Name, substitution.Value)
			if err != nil {
				return nil, fmt.Errorf("%s: can't use the substitution %q (%w); its regex may look behind only at its start, and ahead only at its end", config.Files[0], substitution.Name, err)
			}
			config.Substitutions[i] = compiled
		}
		config.Substitutions = append(lit.Literal(s.Substitutions), config.Substitutions...)
		addSetup(s, config)
	}
	suites := &Suites{Tests: map[string]*Config{}, Notes: answer.Notes, Broken: answer.Broken, Loaded: answer.Loaded, Roots: answer.Roots}
	for path, numbers := range answer.Tests {
		config := answer.Configs[numbers[0]]
		if len(numbers) > 1 {
			config = new(*config)
			for _, number := range numbers[1:] {
				config.Also = append(config.Also, answer.Configs[number])
			}
		}
		suites.Tests[path] = config
	}
	return suites, nil
}

// FindBuild returns the build tree that the first folder of tools lies in, if it has lit configuration and a lit to load that.
func FindBuild(s *results.Setup) string {
	if len(s.Bin) == 0 {
		return ""
	}
	above := corpus.Ancestors(realPath(s.Bin[0]))
	for i, folder := range above[1:min(len(above), 4)] { // as in build/bin, build/Release/bin and build/tools/x/bin
		_, err := os.Stat(filepath.Join(folder, "CMakeCache.txt"))
		if err == nil || i == 0 && hasSiteNearTop(folder) {
			if (hasSiteNearTop(folder) || len(findSites(folder)) > 0) && findLit(&results.Setup{Bin: s.Bin, Build: folder}) != nil {
				return folder
			}
			break
		}
	}
	return ""
}

func hasSiteNearTop(folder string) bool {
	for _, pattern := range []string{"lit.site.cfg*", "test*/lit.site.cfg*", "tools/*/test/lit.site.cfg*"} {
		found, _ := fs.Glob(os.DirFS(folder), pattern)
		if slices.ContainsFunc(found, func(file string) bool { return !strings.HasSuffix(file, ".in") }) {
			return true
		}
	}
	return false
}

// paramsIn picks the parameters from lit's options. Its others choose tests and formats, which litscope's flags do.
func paramsIn(options string) (params []string) {
	words := syntax.SplitWords(options)
	for i, word := range words {
		if (word == "-D" || word == "--param") && i+1 < len(words) {
			params = append(params, words[i+1])
		} else if param, found := strings.CutPrefix(strings.Replace(word, "--param=", "-D", 1), "-D"); found {
			params = append(params, param)
		}
	}
	return params
}

func askLit(ctx context.Context, s *results.Setup, program, sites, targets []string, answer any) error {
	folder, err := os.MkdirTemp("", "litscope-")
	if err != nil {
		return noScratch(err)
	}
	defer os.RemoveAll(folder)
	requestFile, answerFile := filepath.Join(folder, "request"), filepath.Join(folder, "answer")
	request, _ := json.Marshal(map[string]any{"Sites": sites, "Targets": targets, "Answer": answerFile})
	if err := errors.Join(os.WriteFile(requestFile, request, 0o600), os.WriteFile(filepath.Join(folder, "lit.cfg.py"), suiteProbe, 0o600)); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, program[0], slices.Concat(program[1:], []string{"--show-suites", "--param=litscope_request=" + requestFile, folder})...)
	for _, param := range slices.Concat(paramsIn(os.Getenv("LIT_OPTS")), s.Params) {
		command.Args = append(command.Args, "--param="+param)
	}
	command.Env = append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1", "LIT_OPTS=")
	var said excerpt
	command.Stdout, command.Stderr = &said, &said
	failure := command.Run() // lit always fails, as the probe has no test; the answer tells
	text, err := os.ReadFile(answerFile)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fmt.Errorf("%s could not load the suite (%w); mend what it says, or name another lit with --lit\n%s", program[len(program)-1], failure, strings.TrimSpace(said.String()))
	}
	return json.Unmarshal(text, answer)
}

// findSites returns the suite that a folder is, or else those below it.
func findSites(build string) (sites []string) {
	for _, name := range []string{"lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg"} {
		if _, err := os.Stat(filepath.Join(build, name)); err == nil {
			return []string{filepath.Join(build, name)}
		}
	}
	_ = filepath.WalkDir(build, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // an unreadable folder holds no suite for us
		case entry.IsDir() && slices.Contains([]string{"CMakeFiles", "Output", "Inputs"}, entry.Name()):
			return fs.SkipDir
		case strings.TrimSuffix(entry.Name(), ".py") == "lit.site.cfg":
			sites = append(sites, path)
		}
		return nil
	})
	return sites
}
