package corpus

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus/lit"
	"litscope/corpus/litconfig"
)

// LitOptions say where the corpus's lit configuration is read. A suite may start above the root, within the repository.
func (c *Corpus) LitOptions() litconfig.Options {
	options := litconfig.Options{Decode: Decode}
	options.Top, _ = Repository(c.Root)
	if cache, err := CacheFolder(c.Root); err == nil {
		options.Remembered = filepath.Join(cache, "lit-1.json")
	}
	return options
}

// Reread returns the corpus with nothing of lit's configuration read yet. consult, if set, hears of each file that it depends on.
func (c *Corpus) Reread(consult func(abs string)) *Corpus {
	fresh, options := *c, c.LitOptions()
	options.Consult = consult
	fresh.Settings.root, fresh.Settings.lit = c.Root, litconfig.NewTree(options)
	return &fresh
}

// Lit returns what lit's configuration says of a folder.
func (s *Settings) Lit(folder string) *litconfig.Config {
	if s.lit == nil {
		return &litconfig.Config{}
	}
	return s.lit.For(filepath.Join(s.root, folder))
}

// Sum changes with anything that the settings or lit's configuration say of a file.
func (s *TestSettings) Sum() uint64 {
	own := *s
	own.Lit = nil
	return xxhash.Sum64(fmt.Appendf(nil, "%#v %d", own, s.Lit.Sum))
}

// Env returns what a test's RUN lines are read with.
func (s *TestSettings) Env() lit.Env {
	env := lit.Env{Substitutions: s.Lit.Reading().Substitutions, Recursion: s.Lit.Recursion}
	if len(s.Substitutions) > 0 {
		env.Substitutions = append(lit.Literal(s.Substitutions), env.Substitutions...)
	}
	return env
}

// Defines tells whether a substitution of this name is configured, whether or not its value is known.
func (s *TestSettings) Defines(name string) litconfig.Truth {
	if _, set := s.Substitutions[name]; set {
		return litconfig.Yes
	}
	if !s.Lit.Found() {
		return litconfig.Unknown
	}
	answer := s.Lit.MoreSubstitutions.Truth
	for _, substitution := range s.Lit.Substitutions {
		if substitution.Name == name {
			answer = max(answer, substitution.Truth)
		}
	}
	return answer
}

// Collects tells whether the file at a path is taken for a test.
func (s *TestSettings) Collects(file string) litconfig.Fact {
	if slices.Contains(s.Suffixes, path.Ext(file)) && s.Lit.Suffixes.Has(path.Ext(file)).Truth != litconfig.Yes {
		return litconfig.Fact{Truth: min(s.Lit.Hidden.Truth.Not(), s.Lit.Excludes.Has(path.Base(file)).Truth.Not())}
	}
	return s.Lit.Collects(path.Base(file))
}
