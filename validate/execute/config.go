package execute

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus/lit"
	"litscope/store/results"
)

// digest takes only values that JSON can hold.
func digest(value any) uint64 {
	text, _ := json.Marshal(value)
	return xxhash.Sum64(text)
}

// Config is all that decides how one test runs. Tests may share one.
type Config struct {
	Features      []string
	Substitutions []lit.Substitution
	Recursion     int
	Retries       int `json:",omitempty"` // for a test with no ALLOW_RETRIES line
	Env           Environment
	Real          []string
	Pipefail      bool
	ExternalShell bool
	Unsupported   bool
	Files         []string // the lit configuration that it came from
	Preamble      []string `json:",omitempty"` // commands that run before the test's own
	InSource      bool     `json:",omitempty"` // the working folder is the test's own, as without test_exec_root
	Group         string   `json:",omitempty"` // at most GroupSize tests of one group run at once
	GroupSize     int      `json:",omitempty"`
	LimitTo       []string `json:",omitempty"` // limit_to_features
	Doubts        *Doubts  `json:",omitempty"` // nil with a build tree

	// These come only from a build tree.
	Suite      string    `json:",omitempty"` // its name
	Also       []*Config `json:",omitempty"` // of the other suites that run the same file
	LitVersion int       `json:",omitempty"` // the major version
	Triple     string    `json:",omitempty"` // up to lit 15, any part of it counts as a feature
	OwnFormat  string    `json:",omitempty"` // the name of a format that judges the test by more than its RUN lines
}

func addSetup(s *results.Setup, config *Config) {
	config.addFeatures(s.Features)
	config.Env["PATH"] = strings.Join(append(slices.Clone(s.Bin), config.Env["PATH"]), string(os.PathListSeparator))
	config.Real = s.Real
}

// addFeatures takes away those with a "!" in front.
func (c *Config) addFeatures(features []string) {
	for _, feature := range features {
		name, absent := strings.CutPrefix(feature, "!")
		c.Features = slices.DeleteFunc(c.Features, func(other string) bool { return other == name })
		if !absent {
			c.Features = append(c.Features, name)
		} else if c.Doubts != nil {
			c.Doubts.Absent = append(c.Doubts.Absent, name)
		}
	}
}

// inheritedEnvironment is what tests start from.
func inheritedEnvironment() Environment {
	env := Environment{"LLVM_DISABLE_CRASH_REPORT": "1"}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if value != "" && inherited(strings.ToUpper(name)) {
			env[strings.ToUpper(name)] = value
		}
	}
	return env
}

const optionsVariable = "FILECHECK_OPTS"

// inherited reports whether tests see a variable of the user's. As under lit
// most are hidden, so that a verdict does not depend on who runs the test.
func inherited(name string) bool {
	switch name {
	case "PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH", "LD_PRELOAD", "LLVM_PROFILE_FILE", "SOURCE_DATE_EPOCH", optionsVariable,
		"SYSTEMROOT", "COMSPEC", "INCLUDE", "LIB", "PATHEXT", "USERPROFILE":
		return true
	}
	return incidental(name) || strings.HasSuffix(name, "SAN_OPTIONS") || strings.HasSuffix(name, "_SYMBOLIZER_PATH")
}

// incidental variables differ from one terminal to the next, and decide no verdict.
func incidental(name string) bool {
	return slices.Contains([]string{"TERM", "TMPDIR", "TMP", "TEMP", "SSH_AUTH_SOCK"}, name)
}

// Fingerprint is the same for configurations under which a test does the same.
func (c *Config) Fingerprint() uint64 {
	stable := *c
	stable.Env = Environment{}
	for name, value := range c.Env {
		if !incidental(name) {
			stable.Env[name] = value
		}
	}
	stable.Features = slices.Sorted(slices.Values(c.Features))
	return digest(stable)
}

// Environment holds the variables of a process.
type Environment map[string]string

// with leaves e as it is.
func (e Environment) with(changes []lit.EnvChange) Environment {
	if len(changes) == 0 {
		return e
	}
	changed := maps.Clone(e)
	for _, change := range changes {
		switch {
		case !change.Unset:
			changed[change.Name] = change.Value
		case change.Name == "":
			clear(changed)
		default:
			delete(changed, change.Name)
		}
	}
	return changed
}

func (e Environment) list() []string {
	list := make([]string, 0, len(e)) // not nil, which to os/exec means the user's own
	for name, value := range e {
		list = append(list, name+"="+value)
	}
	slices.Sort(list)
	return list
}
