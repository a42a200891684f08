// Package litconfig reads lit's configuration without executing it. It follows the Python
// as far as its values are plain. What depends on any other value is unknown, never guessed.
package litconfig

import (
	"path"
	"slices"
	"strings"

	"litscope/corpus/lit"
)

// Truth is the answer to a question that the configuration may leave open.
type Truth uint8

// The answers, from the least true.
const (
	No Truth = iota
	Unknown
	Yes
)

func (t Truth) String() string { return [...]string{"no", "unknown", "yes"}[t] }

// Not leaves Unknown as it is.
func (t Truth) Not() Truth { return Yes - t }

func truthOf(holds bool) Truth {
	if holds {
		return Yes
	}
	return No
}

// A Source is where something is stated.
type Source struct {
	File string `json:",omitempty"` // absolute; empty for what lit does by default
	Line int    `json:",omitempty"` // 0 if only the file is known
}

// A Fact is an answer, with where it comes from.
type Fact struct {
	Truth Truth
	Source
	Needs string `json:",omitempty"` // for Unknown, the value that can't be read, such as "config.have_zlib"
}

// A Member is in its set for certain, or else its Truth is Unknown.
type Member struct {
	Name Text
	Fact
}

// A Set holds names: suffixes, exclusions or features.
type Set struct {
	Members []Member
	// Rest answers for every other name. It is Unknown where the set may hold more than was read.
	Rest Fact
	// Denied are features that lit's helpers have found the host to lack, whatever Rest says.
	Denied []string `json:",omitempty"`
}

// Has tells whether a name is in the set.
func (s *Set) Has(name string) Fact {
	answer := s.Rest
	for _, member := range s.Members {
		switch {
		case string(member.Name) == name:
			return member.Fact
		case member.Name.MayBe(name):
			answer = Fact{Unknown, member.Source, member.Name.Needs()}
		}
	}
	return answer
}

// Matches is Has for a feature as a test writes it, in which {{regexes}} may stand.
func (s *Set) Matches(feature lit.Word) Fact {
	start, _, isRegex := strings.Cut(feature.Text, "{{")
	if !isRegex {
		return s.Has(feature.Text)
	}
	answer := s.Rest
	for _, member := range s.Members {
		matches := member.Name.MayStartWith(start)
		if matches && member.Name.Known() {
			matches, _ = lit.Condition{Word: feature}.Holds([]string{string(member.Name)}) // a malformed regex is the test's problem
		}
		if matches && member.Truth >= answer.Truth {
			answer = member.Fact
		}
	}
	return answer
}

// Names lists the members that have one of the answers and whose names are known.
func (s *Set) Names(answers ...Truth) (names []string) {
	for _, member := range s.Members {
		if member.Name.Known() && slices.Contains(answers, member.Truth) {
			names = append(names, string(member.Name))
		}
	}
	return names
}

// A Substitution replaces the matches of a Python regex in RUN lines.
type Substitution struct {
	Name    string // as tests write it, such as "%clang_cc1" or "opt"
	Pattern string
	Value   Text // a template for Python's re.sub
	Fact         // whether it is defined at all
}

// A Variable is one of the environment that tests run in.
type Variable struct {
	Name  string
	Value Text
	Fact  // whether it is set at all
}

// Config is what lit's configuration says of the tests in one folder. It is shared, and must not be changed.
type Config struct {
	Suite string   // the absolute folder of the suite; empty where lit would find none
	Name  string   `json:",omitempty"`
	Files []string // those that were read, outermost first
	Sum   uint64   // changes with any of them
	// Build is the build tree, if lit itself loaded this from one. Then nothing is unknown.
	Build string `json:",omitempty"`

	Suffixes, Excludes, Features Set
	// Hidden says whether lit leaves out the folder: it or one above it is excluded.
	Hidden        Fact
	Substitutions []Substitution // in the order in which they apply
	// MoreSubstitutions is Unknown where there may be others than those.
	MoreSubstitutions Fact
	Environment       []Variable
	Unsupported       Fact
	ShTest            Fact // the tests are scripts of RUN lines; Unknown for a format of the project's own
	ExternalShell     Fact
	Pipefail          Fact
	InSource          bool     // there is no test_exec_root, so a test runs in its own folder
	Preamble          []Text   `json:",omitempty"` // commands that run before each test's own
	Recursion         int      `json:",omitempty"`
	Retries           int      `json:",omitempty"`
	LimitTo           []string `json:",omitempty"` // limit_to_features
	Group             string   `json:",omitempty"` // parallelism_group

	hasExtra bool // the test format has substitutions of its own
	reading  *lazyReading
}

// Found reports whether the folder belongs to a suite.
func (c *Config) Found() bool { return c.Suite != "" }

// Collects tells whether lit takes the file of this name in the folder for a test.
func (c *Config) Collects(name string) Fact {
	if !c.Found() {
		return Fact{Truth: Unknown, Needs: "a lit configuration"}
	}
	switch {
	case strings.HasPrefix(name, "."):
		return Fact{}
	case c.ShTest.Truth == No:
		return c.ShTest
	}
	answer := c.Suffixes.Has(path.Ext(name))
	if answer.Truth == No && c.ShTest.Truth == Unknown { // a format finds its tests as it likes
		answer = c.ShTest
	}
	for _, against := range [...]Fact{c.Excludes.Has(name), c.Hidden} {
		if against.Truth.Not() < answer.Truth || against.Truth == Yes {
			answer = Fact{against.Truth.Not(), against.Source, against.Needs}
		}
	}
	return answer
}

// Variable returns a variable of the tests' environment. Its Truth is No if the configuration does not set it.
func (c *Config) Variable(name string) Variable {
	for _, variable := range c.Environment {
		if variable.Name == name {
			return variable
		}
	}
	return Variable{Name: name}
}
