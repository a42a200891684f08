package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/corpus/litconfig"
)

// A belief is one thing that litscope takes to be so of a test.
type belief struct {
	Topic string `json:"topic"`
	Name  string `json:"name,omitempty"`
	Value string `json:"value"`
	Needs string `json:"needs,omitempty"` // what can't be read, if the value is unknown in whole or part
	File  string `json:"file,omitempty"`  // where it was learnt
	Line  int    `json:"line,omitempty"`
}

func (b belief) String() string {
	text := b.Value
	if b.Name != "" {
		text = b.Name + ": " + text
	}
	if b.Needs != "" && !strings.Contains(b.Value, b.Needs) {
		text += "; depends on " + b.Needs
	}
	if b.Line > 0 {
		return fmt.Sprintf("%s  (%s:%d)", text, b.File, b.Line)
	}
	if b.File != "" {
		return fmt.Sprintf("%s  (%s)", text, b.File)
	}
	return text
}

// A believer collects the beliefs about one test.
type believer struct {
	corpus   *corpus.Corpus
	test     *corpus.Test
	settings corpus.TestSettings
	dir      string // paths are shown from here
	beliefs  []belief
}

func beliefsOf(c *corpus.Corpus, test *corpus.Test, dir string) []belief {
	b := believer{corpus: c, test: test, settings: c.Settings.For(test.Path), dir: dir}
	b.suite()
	b.features()
	b.substitutions()
	b.reading()
	return b.beliefs
}

func (b *believer) shown(abs string) string {
	path, err := filepath.Rel(b.dir, abs)
	if err != nil || strings.HasPrefix(filepath.ToSlash(path), "../../../") {
		path = abs
	}
	return filepath.ToSlash(path)
}

func (b *believer) add(topic, name, value string, fact litconfig.Fact) {
	one := belief{Topic: topic, Name: name, Value: value, Needs: fact.Needs, Line: fact.Line}
	if fact.File != "" {
		one.File = b.shown(fact.File)
	}
	if !slices.Contains(b.beliefs, one) {
		b.beliefs = append(b.beliefs, one)
	}
}

func (b *believer) answer(topic, name string, fact litconfig.Fact) {
	b.add(topic, name, fact.Truth.String(), fact)
}

// stated is the fact for what a file says, at a line or at 0 for none.
func (b *believer) stated(path string, line int) litconfig.Fact {
	return litconfig.Fact{Truth: litconfig.Yes, Source: litconfig.Source{File: b.corpus.Abs(path), Line: line}}
}

func (b *believer) suite() {
	read, own := b.settings.Lit, b.stated(corpus.SettingsFile, 0)
	if !read.Found() {
		b.add("suite", "", "none; no lit.cfg.py or lit.cfg lies in its folder or above", litconfig.Fact{})
	} else {
		b.add("suite", read.Name, b.shown(read.Suite), litconfig.Fact{})
		if read.Build != "" {
			b.add("build", "", b.shown(read.Build), litconfig.Fact{})
		}
		for _, file := range read.Files {
			b.add("configuration", "", b.shown(file), litconfig.Fact{})
		}
		b.answer("collected", "", b.settings.Collects(b.test.Path))
		supported := read.Unsupported
		supported.Truth = supported.Truth.Not()
		if b.settings.Supported {
			supported = own
		}
		b.answer("supported", "", supported)
	}
	if options := read.Variable("FILECHECK_OPTS"); b.settings.OwnOptions() {
		b.add("options", "", b.settings.FileCheckOptions, own)
	} else if options.Truth != litconfig.No {
		b.add("options", "", options.Value.String(), options.Fact)
	}
}

// features are those that the test names.
func (b *believer) features() {
	script := b.test.Script
	conditions := slices.Concat(script.Requires, script.Unsupported, script.XFails)
	for _, command := range b.test.Commands {
		conditions = append(conditions, command.Conditions...)
	}
	for _, condition := range conditions {
		for _, feature := range condition.Features {
			b.answer("feature", feature.Text, b.feature(feature))
		}
	}
}

func (b *believer) feature(word lit.Word) litconfig.Fact {
	fact := b.stated(corpus.SettingsFile, 0)
	for _, given := range slices.Backward(b.settings.Features) {
		name, absent := strings.CutPrefix(given, "!")
		if name == word.Text && absent {
			fact.Truth = litconfig.No
		}
		if name == word.Text {
			return fact
		}
	}
	if !b.settings.Lit.Found() {
		return litconfig.Fact{Truth: litconfig.Unknown, Needs: "a lit configuration"}
	}
	return b.settings.Lit.Features.Matches(word)
}

// substitutions are those that the test's commands use, directly or through another.
func (b *believer) substitutions() {
	var text string
	for _, step := range b.test.Script.Steps {
		text += step.Body().Text + "\n"
	}
	for _, own := range lit.Literal(b.settings.Substitutions) {
		if strings.Contains(text, own.Name) {
			b.add("substitution", own.Name, own.Value, b.stated(corpus.SettingsFile, 0))
			text = strings.ReplaceAll(text, own.Name, own.Value)
		}
	}
	for _, s := range b.settings.Lit.Substitutions {
		compiled, err := litconfig.Compile(s.Pattern, "")
		if err == nil && litconfig.Occurs(compiled, text) && !litconfig.NamesItself(s.Name, s.Value) {
			value := s.Value.String()
			if s.Truth == litconfig.Unknown {
				value = "perhaps " + value
			}
			s.Needs = cmp.Or(s.Needs, s.Value.Needs())
			b.add("substitution", s.Name, value, s.Fact)
			text += s.Value.String() + "\n"
		}
	}
}

// reading is what follows from the test's own text.
func (b *believer) reading() {
	test := b.test
	b.add("harness", "", cmp.Or(test.Harness, "none"), litconfig.Fact{})
	if test.Marker != "" {
		b.add("comments", "", test.Marker, litconfig.Fact{})
	}
	for _, command := range test.Commands {
		b.add("command", "", command.Text, b.stated(test.Path, command.Line))
	}
	for _, call := range test.Calls {
		var prefixes []string
		for _, prefix := range call.Options.Prefixes {
			prefixes = append(prefixes, prefix.Value)
		}
		if len(prefixes) == 0 {
			prefixes = []string{"CHECK"}
		}
		if !call.PrefixesKnown {
			prefixes = append(prefixes, "and perhaps others")
		}
		in := ""
		if !test.Reads(&call) && call.File != "" {
			in = b.shown(b.corpus.Abs(call.File))
		}
		b.add("checks", in, strings.Join(prefixes, ", "), b.stated(call.Test, call.Line))
	}
	for _, doubt := range test.Doubts() {
		b.add("doubt", "", doubt.String(), b.stated(test.Path, doubt.Line))
	}
}
