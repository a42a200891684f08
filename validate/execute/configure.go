package execute

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/corpus/litconfig"
	"litscope/store/results"
)

// A Configurer configures tests that have no build tree. It reads lit's configuration for this machine and these tools.
type Configurer struct {
	corpus *corpus.Corpus
	setup  *results.Setup
	host   *litconfig.Host
	tree   *litconfig.Tree
	made   map[configKey]*Config
}

type configKey struct {
	read     *litconfig.Config
	settings uint64
}

// NewConfigurer asks the tools what they were built for.
func NewConfigurer(ctx context.Context, c *corpus.Corpus, s *results.Setup) *Configurer {
	options := c.LitOptions()
	options.Host, options.Remembered = newHost(ctx, s), ""
	return &Configurer{c, s, options.Host, litconfig.NewTree(options), map[configKey]*Config{}}
}

// Settings are those of a file, with lit's configuration as it reads for this run.
func (r *Configurer) Settings(path string) corpus.TestSettings {
	settings := r.corpus.Settings.For(path)
	if !settings.OwnOptions() {
		settings.FileCheckOptions = ""
	}
	settings.Lit = r.tree.For(r.corpus.Abs(corpus.Parent(path)))
	return settings
}

// For returns the configuration of a test.
func (r *Configurer) For(path string) *Config {
	settings := r.Settings(path)
	key := configKey{settings.Lit, settings.Sum()}
	if r.made[key] == nil {
		r.made[key] = r.configure(&settings)
	}
	return r.made[key]
}

func (r *Configurer) configure(settings *corpus.TestSettings) *Config {
	read := settings.Lit
	config := &Config{
		Features: read.Features.Names(litconfig.Yes), Recursion: read.Recursion, Retries: read.Retries, Files: read.Files,
		Pipefail: read.Pipefail.Truth != litconfig.No || !read.Found(), ExternalShell: read.ExternalShell.Truth == litconfig.Yes,
		Unsupported: read.Unsupported.Truth == litconfig.Yes && !settings.Supported, InSource: read.InSource,
		Doubts: &Doubts{Features: read.Features, root: r.corpus.Root}, LimitTo: read.LimitTo,
	}
	if read.Group != "" { // its size is not read, and one at a time is within any
		config.Group, config.GroupSize = read.Group, 1
	}
	if read.Unsupported.Truth == litconfig.Unknown && !settings.Supported {
		config.Doubts.doubtFolder("whether its folder is supported", read.Unsupported, "give --build, or set supported = true in "+corpus.SettingsFile)
	}
	for _, command := range read.Preamble {
		config.Preamble = append(config.Preamble, string(r.host.Locate(command)))
	}
	r.setEnvironment(config, settings)
	r.setSubstitutions(config, settings)
	if !read.Found() && slices.ContainsFunc(settings.Features, func(feature string) bool { return !strings.HasPrefix(feature, "!") }) {
		config.Doubts.Features.Rest = litconfig.Fact{Truth: litconfig.No} // the settings stand in for the configuration
	}
	config.addFeatures(settings.Features)
	addSetup(r.setup, config)
	return config
}

func (r *Configurer) setEnvironment(config *Config, settings *corpus.TestSettings) {
	config.Env = Environment{}
	if !settings.Lit.Found() {
		maps.Copy(config.Env, r.host.Inherited)
	}
	for _, variable := range settings.Lit.Environment {
		value := r.host.Locate(variable.Value)
		if strings.HasSuffix(variable.Name, "PATH") && !value.Known() { // the user's folders stand in for the unknown ones
			known := slices.DeleteFunc(filepath.SplitList(string(value)), func(folder string) bool { return !litconfig.Text(folder).Known() })
			known = append(known, filepath.SplitList(r.host.Inherited[variable.Name])...)
			value = litconfig.Text(strings.Join(known, string(os.PathListSeparator)))
		}
		if variable.Truth == litconfig.Yes && value.Known() {
			config.Env[variable.Name] = string(value)
		} else if variable.Name == optionsVariable && settings.FileCheckOptions == "" {
			variable.Needs = cmp.Or(variable.Needs, value.Needs())
			config.Doubts.doubtFolder(optionsVariable, variable.Fact, "give --build, or set filecheck-options in "+corpus.SettingsFile)
		}
	}
	if settings.FileCheckOptions != "" {
		config.Env[optionsVariable] = strings.TrimSpace(settings.FileCheckOptions + " " + r.host.Inherited[optionsVariable])
	}
}

// setSubstitutions puts the user's first. One that is not known for sure leaves a mark in the commands that use it.
func (r *Configurer) setSubstitutions(config *Config, settings *corpus.TestSettings) {
	own := map[string]string{}
	maps.Copy(own, settings.Substitutions)
	maps.Copy(own, r.setup.Substitutions)
	config.Substitutions = lit.Literal(own)
	for _, s := range settings.Lit.Substitutions {
		if _, overruled := own[s.Name]; overruled {
			continue
		}
		value := r.host.Locate(s.Value)
		if s.Truth == litconfig.Unknown && litconfig.NamesItself(s.Name, value) {
			continue
		}
		compiled, err := litconfig.Compile(s.Pattern, string(value))
		if s.Truth == litconfig.Unknown || !value.Known() {
			compiled, err = litconfig.Compile(s.Pattern, config.Doubts.mark(s, value))
		}
		if err != nil {
			s.Needs = fmt.Sprintf("a regex that litscope can't use (%v)", err)
			config.Doubts.doubtFolder("the substitution "+s.Name, s.Fact, "define it with --subst")
			continue
		}
		config.Substitutions = append(config.Substitutions, compiled)
	}
}
