package litconfig

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// describe turns what the machine has read into a Config. It shares with the parent's what has not changed.
func (m *machine) describe(parent *folder) *Config {
	if m.exhausted() {
		m.giveUp()
	}
	m.finish()
	if m.site == unseenSite {
		m.at = Source{}
		m.open(m.object("available_features"), "the site configuration")
		m.open(m.object("substitutions"), "the site configuration")
	}
	c := &Config{
		Suite: m.folder, Name: str(m.config.attribute("name").value).String(), Files: m.files,
		Suffixes: describeSet(m.object("suffixes")), Excludes: describeSet(m.object("excludes")),
		Unsupported: describeFlag(m.config.attribute("unsupported")), Pipefail: describeFlag(m.config.attribute("pipefail")),
		MoreSubstitutions: m.object("substitutions").rest,
	}
	c.Sum = xxhash.Sum64(fmt.Append(nil, m.files, m.tree.sums(m.files)))
	c.Recursion, _ = m.config.attribute("recursiveExpansionLimit").value.(int)
	c.InSource = m.config.attribute("test_exec_root").value == nil && m.site == noSite
	c.Retries, _ = m.config.attribute("test_retry_attempts").value.(int)
	c.Group, _ = plain(m.config.attribute("parallelism_group").value)
	limits := describeSet(m.object("limit_to_features"))
	c.LimitTo = limits.Names(Yes)
	if len(c.Suffixes.Members) == 0 && m.config.attribute("suffixes").File == "" && c.Suffixes.Rest.Truth == No { // none is ever set
		c.Suffixes.Rest = Fact{Truth: Unknown, Needs: "the site configuration"}
	}
	extra := m.describeFormat(c)
	unchanged := func(name string) bool {
		return parent != nil && sameEntries(m.object(name), parent.state.attribute(name).value)
	}
	if parent != nil {
		c.Suite, c.Build, c.Sum = parent.Suite, parent.Build, c.Sum+parent.Sum
	}
	if unchanged("available_features") {
		c.Features = parent.Features
	} else {
		c.Features = describeSet(m.object("available_features"))
		c.Features.Denied = m.denied
	}
	if unchanged("substitutions") && unchanged("environment") && len(extra) == 0 && !parent.hasExtra && c.Recursion == parent.Recursion {
		c.Substitutions, c.MoreSubstitutions, c.Environment, c.reading = parent.Substitutions, parent.MoreSubstitutions, parent.Environment, parent.reading
		return c
	}
	c.describeSubstitutions(slices.Concat(extra, m.object("substitutions").entries))
	for _, e := range m.object("environment").entries {
		if name, known := plain(e.key); known {
			c.Environment = append(c.Environment, Variable{name, str(e.value), e.Fact})
		}
	}
	c.hasExtra, c.reading = len(extra) > 0, new(lazyReading)
	return c
}

// giveUp forgets a reading that ran past the limit.
func (m *machine) giveUp() {
	m.steps, m.branch, m.at = 0, nil, Source{File: m.files[len(m.files)-1]}
	m.config = m.newConfiguration()
	const why = "a configuration that takes too long to read"
	m.escape(m.config, why)
	m.set(m.config, "unsupported", unknown{needs: why})
}

// object returns an attribute that finish has made an object.
func (m *machine) object(name string) *object { return m.config.attribute(name).value.(*object) }

func sameEntries(o *object, original value) bool {
	other := original.(*object)
	return o.rest == other.rest && o.sharesEntries(other.contents)
}

func describeSet(o *object) Set {
	s := Set{Rest: o.rest}
	for _, e := range o.entries {
		member := Member{str(e.value), e.Fact}
		if !member.Name.Known() {
			member.Truth, member.Needs = Unknown, cmp.Or(e.Needs, member.Name.Needs())
		}
		s.Members = append(s.Members, member)
	}
	return s
}

func describeFlag(e entry) Fact {
	fact := Fact{Truth: truth(e.value), Source: e.Source}
	if fact.Truth == Unknown {
		fact.Needs = needs(e.value)
	}
	return fact
}

// describeFormat also returns the format's own substitutions.
func (m *machine) describeFormat(c *Config) (extra []entry) {
	e := m.config.attribute("test_format")
	format, _ := e.value.(*object)
	if format == nil || format.kind != record {
		c.ShTest = Fact{Unknown, e.Source, unknownFrom("the test format", e.value).needs}
		c.ExternalShell = c.ShTest
		return nil
	}
	c.ShTest, c.ExternalShell = describeFlag(format.attribute("scripts")), describeFlag(format.attribute("execute_external"))
	if format.attribute("own").value == true && c.ShTest.Truth == No { // lit has loaded a format that need not be like its others
		c.ShTest = Fact{Truth: Unknown, Needs: "the test format"}
	}
	c.ShTest.Source, c.ExternalShell.Source = e.Source, e.Source
	if commands := format.attribute("preamble_commands").value; truth(commands) != No {
		c.Preamble = []Text{m.joinTexts(" && ", commands)}
	}
	if own, isObject := format.attribute("extra_substitutions").value.(*object); isObject {
		return own.entries
	}
	return nil
}

func (c *Config) describeSubstitutions(entries []entry) {
	for _, e := range entries {
		pair, _ := values(e.value)
		if len(pair) != 2 || needs(pair[0]) != "" {
			c.MoreSubstitutions = Fact{Unknown, e.Source, unknownFrom("a substitution", append(pair, e.value)...).needs}
			continue
		}
		pattern, value := string(str(pair[0])), str(pair[1])
		if runtime.GOOS == "windows" { // there lit takes no backslash for an escape
			value = Text(strings.ReplaceAll(string(value), `\`, `\\`))
		}
		c.Substitutions = append(c.Substitutions, Substitution{nameOf(pattern), pattern, value, e.Fact})
	}
}

// hides tells whether lit leaves out a folder that lies in one with this configuration.
func (c *Config) hides(folder string) Fact {
	name := filepath.Base(folder)
	if name == "Output" || name == ".svn" || name == ".git" {
		return Fact{Truth: Yes}
	}
	if excluded := c.Excludes.Has(name); excluded.Truth > c.Hidden.Truth {
		return excluded
	}
	return c.Hidden
}
