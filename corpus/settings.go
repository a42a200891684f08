package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"litscope/corpus/litconfig"
	"litscope/filecheck/syntax"
)

// SettingsFile is the name of the optional settings file at a corpus's root.
const SettingsFile = ".litscope.toml"

// Settings is the content of a corpus's settings file. Globs are relative to the root.
type Settings struct {
	Include []string       `toml:"include"`
	Exclude []string       `toml:"exclude"`
	Tests   []TestSettings `toml:"tests"`
	// UpdateScripts are the folders that hold update_test_checks.py and its kin.
	UpdateScripts []string `toml:"update-scripts"`

	root string
	lit  *litconfig.Tree // nil if the corpus was not opened
}

// TestSettings adds to lit's configuration, and overrules it, for the files that match Glob.
type TestSettings struct {
	Glob string `toml:"glob"` // empty matches every file
	// FileCheckOptions are read like the variable FILECHECK_OPTS.
	FileCheckOptions string `toml:"filecheck-options"`
	// Prefixes are checked by a harness, with no RUN line naming them.
	Prefixes      []string          `toml:"prefixes"`
	Substitutions map[string]string `toml:"substitutions"`
	// Features are available, except those with a "!" in front, which are not.
	Features []string `toml:"features"`
	// Suffixes are collected too, and Supported runs tests although the configuration may turn their folder off.
	Suffixes  []string `toml:"suffixes"`
	Supported bool     `toml:"supported"`
	// Select and Ignore turn audit rules on and off.
	Select []string `toml:"select"`
	Ignore []string `toml:"ignore"`

	// Lit, in the result of For, is what lit's configuration says. The fields above overrule it.
	Lit *litconfig.Config `toml:"-"`
}

// For joins the tables that match a slash-separated path below the root, and lit's configuration.
// Lists add up, and a later table's substitution replaces an earlier one's.
func (s *Settings) For(path string) TestSettings {
	all := TestSettings{Lit: s.Lit(Parent(path))}
	for _, table := range s.Tests {
		if table.Glob != "" && !coversPath(table.Glob, path) {
			continue
		}
		all.FileCheckOptions = strings.TrimSpace(all.FileCheckOptions + " " + table.FileCheckOptions)
		all.Prefixes = append(all.Prefixes, table.Prefixes...)
		all.Features = append(all.Features, table.Features...)
		all.Suffixes = append(all.Suffixes, table.Suffixes...)
		all.Supported = all.Supported || table.Supported
		all.Select = append(all.Select, table.Select...)
		all.Ignore = append(all.Ignore, table.Ignore...)
		if all.Substitutions == nil && len(table.Substitutions) > 0 {
			all.Substitutions = map[string]string{}
		}
		maps.Copy(all.Substitutions, table.Substitutions)
	}
	if all.FileCheckOptions == "" {
		all.FileCheckOptions = all.Lit.Reading().FileCheckOptions
	}
	return all
}

// OwnOptions reports whether FileCheckOptions come from the settings file.
func (s *TestSettings) OwnOptions() bool {
	return s.FileCheckOptions != s.Lit.Reading().FileCheckOptions
}

// admits reports whether the include and exclude globs let a file or folder in.
func (s *Settings) admits(path string, isFolder bool) bool {
	if slices.ContainsFunc(s.Exclude, func(glob string) bool { return doublestar.MatchUnvalidated(rooted(glob), path) }) {
		return false
	}
	return isFolder || len(s.Include) == 0 ||
		slices.ContainsFunc(s.Include, func(glob string) bool { return coversPath(glob, path) })
}

// coversPath reports whether glob matches path or a folder above it.
func coversPath(glob, path string) bool {
	glob = rooted(glob)
	return doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path)
}

// rooted makes a glob match whole paths. As in ignore files, one with no slash inside it matches a name at any depth.
func rooted(glob string) string {
	glob = strings.TrimSuffix(glob, "/")
	if glob == "." {
		return "**"
	}
	if !strings.Contains(glob, "/") {
		return "**/" + glob
	}
	return strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
}

// loadSettings reads the settings of the corpus at root; it need not have any.
func loadSettings(root string) (Settings, error) {
	path := filepath.Join(root, SettingsFile)
	raw, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Settings{}, nil
	} else if err != nil {
		return Settings{}, err
	}
	var settings Settings
	err = toml.NewDecoder(bytes.NewReader(Decode(raw))).DisallowUnknownFields().Decode(&settings)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, column := unknown.Errors[0].Position()
		key := strings.Join(unknown.Errors[0].Key(), ".")
		return settings, fmt.Errorf("%s:%d:%d: unknown key %q; docs/settings.md lists the keys", path, line, column, key)
	} else if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := malformed.Position()
		if _, kind, mistyped := strings.Cut(err.Error(), " of type "); mistyped && valueForms()[kind] != "" {
			err = errors.New("this value must be " + valueForms()[kind])
		}
		return settings, fmt.Errorf("%s:%d:%d: %w", path, line, column, err)
	} else if err != nil {
		return settings, fmt.Errorf("%s: %w", path, err)
	}
	if err := settings.validate(); err != nil {
		return settings, fmt.Errorf("%s: %w", path, err)
	}
	return settings, nil
}

// valueForms says how to write the types that the decoder's errors name in Go's terms.
func valueForms() map[string]string {
	return map[string]string{"string": "a string in quotes", "[]string": `a list of strings, like ["a", "b"]`,
		"map[string]string": `a table of strings, like { "%a" = "b" }`}
}

// validate refuses what would otherwise, without a word, match no file or make every check dead.
func (s *Settings) validate() error {
	globs := slices.Concat(s.Include, s.Exclude)
	for _, table := range s.Tests {
		globs = append(globs, table.Glob)
		if at := slices.IndexFunc(table.Suffixes, func(suffix string) bool { return path.Ext(suffix) != suffix }); at >= 0 {
			return fmt.Errorf(`no file has the suffix %q; one starts at the name's last dot, like ".mlir"`, table.Suffixes[at])
		}
		args := []string{"check-file"}
		for _, prefix := range slices.Compact(slices.Sorted(slices.Values(table.Prefixes))) {
			args = append(args, "--check-prefix="+prefix)
		}
		for _, try := range [...]struct {
			key, options string
			args         []string
		}{{"filecheck-options", table.FileCheckOptions, args[:1]}, {"prefixes", "", args}} {
			if _, err := syntax.ParseOptions(try.options, try.args); err != nil {
				return fmt.Errorf("FileCheck would refuse the value of %s: %w", try.key, err)
			}
		}
	}
	for _, glob := range globs {
		switch {
		case !doublestar.ValidatePattern(glob):
			return fmt.Errorf("the glob %q is malformed; check its brackets and braces", glob)
		case strings.HasPrefix(glob, "!"):
			return fmt.Errorf(`the glob %q cannot be negated; use include and exclude, or write \! for the character`, glob)
		case strings.HasPrefix(glob, "../"):
			return fmt.Errorf("the glob %q leaves the corpus; move this file to a folder that holds those tests", glob)
		}
	}
	return nil
}
