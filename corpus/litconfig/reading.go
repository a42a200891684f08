package litconfig

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus/lit"
)

// A Reading is the part of a configuration with which a test is read when it is not run.
type Reading struct {
	// Substitutions have a word like %{name} for each unknown part, which a command then shows as undefined.
	Substitutions    []lit.Substitution
	FileCheckOptions string // the known words of FILECHECK_OPTS
	Sum              uint64 // tells readings apart; 0 for one that changes nothing
}

type lazyReading struct {
	sync.Once
	Reading
}

// Reading returns what the configuration means for the text of a test.
func (c *Config) Reading() *Reading {
	if c.reading == nil {
		return &Reading{}
	}
	c.reading.Do(func() { c.reading.Reading = c.read() })
	return &c.reading.Reading
}

func (c *Config) read() (r Reading) {
	if options := c.Variable("FILECHECK_OPTS"); options.Truth == Yes {
		words := strings.Fields(options.Value.Fill(func(string) string { return holeStart }))
		r.FileCheckOptions = strings.Join(slices.DeleteFunc(words, func(word string) bool { return strings.Contains(word, holeStart) }), " ")
	}
	for i, s := range slices.Backward(c.Substitutions) {
		value, applies := c.staticValue(i, r.Substitutions)
		if !applies {
			continue
		}
		if compiled, err := Compile(s.Pattern, value); err == nil {
			r.Substitutions = append(r.Substitutions, compiled)
		}
	}
	slices.Reverse(r.Substitutions)
	all := []byte(r.FileCheckOptions)
	if c.Recursion > 0 {
		all = fmt.Append(all, c.Recursion)
	}
	for _, s := range r.Substitutions {
		all = fmt.Appendf(all, "\x00%s\x00%s", s.Name, s.Value)
	}
	if len(all) > 0 {
		r.Sum = xxhash.Sum64(all)
	}
	return r
}

// staticValue returns what to put for a substitution, unless it is best left as the test writes it.
func (c *Config) staticValue(i int, later []lit.Substitution) (value string, applies bool) {
	s := c.Substitutions[i]
	// A tool's folder is put as "bin", whose slash keeps later substitutions off the tool's name, as the real one would.
	text := Text(strings.ReplaceAll(string(s.Value), string(hole(toolsFolder)), "bin"))
	rival := func(other Substitution) bool { return other.Name == s.Name && other.Value != s.Value }
	earlier := func(other Substitution) bool { return other.Name == s.Name && other.Truth == Unknown }
	marked := strings.HasPrefix(s.Name, "%")
	switch {
	case s.Name == "%PATH%": // a build tree's differs from one terminal to the next, and the index should not
		return "", false
	case strings.Contains(string(text), "*** "): // it forbids a spelling, and no passing test has that
		return "", false
	case marked && slices.ContainsFunc(c.Substitutions[:i], func(other Substitution) bool { return rival(other) && earlier(other) }):
		return "", false
	case marked && s.Truth == Unknown && slices.ContainsFunc(c.Substitutions[i+1:], rival):
		text = hole(s.Name)
	case marked: // if a test uses it, it is defined
	case NamesItself(s.Name, text):
		return "", false
	case s.Truth == Unknown && mentionsFileCheck(string(text)):
		return placeholder(s.Name), true
	case s.Truth == Unknown:
		return "", false
	}
	if mentionsFileCheck(s.Name) && !callsFileCheck(text) { // a script around it, whose own flags would pass for FileCheck's
		text = hole(s.Name)
	}
	if text.Fill(func(string) string { return "" }) != "" || text.Known() {
		return text.Fill(placeholder), true
	}
	if !marked { // a word in capitals is no program's name
		return placeholder(s.Name), s.Name == strings.ToUpper(s.Name)
	}
	// lit's own %t, or a shorter name, would take the start of this one.
	shadowed := slices.ContainsFunc(later, func(other lit.Substitution) bool { return Occurs(other, s.Name) })
	return placeholder(s.Name), shadowed || strings.HasPrefix(strings.ToLower(s.Name), "%t") && !strings.HasPrefix(s.Name, "%target")
}

func mentionsFileCheck(text string) bool { return strings.Contains(strings.ToLower(text), "filecheck") }

// callsFileCheck reports whether FileCheck itself is the program of some part of a command.
func callsFileCheck(command Text) bool {
	for stage := range strings.SplitSeq(command.Fill(placeholder), "|") {
		words := strings.Fields(stage)
		program := slices.IndexFunc(words, func(word string) bool { return word != "env" && word != "not" && !strings.Contains(word, "=") })
		if program >= 0 && strings.HasPrefix(strings.ToLower(lit.ToolName(strings.Trim(words[program], `'"`))), "filecheck") {
			return true
		}
	}
	return false
}

// NamesItself reports whether a substitution only says where the tool of its name lies.
func NamesItself(name string, value Text) bool {
	name = strings.TrimPrefix(name, "| ")
	path := strings.Trim(strings.TrimPrefix(value.Fill(func(string) string { return "x" }), "| "), `"'`)
	return !strings.Contains(path, " ") && lit.ToolName(path) == name
}

// placeholder spells a name as a substitution that nobody defines.
func placeholder(name string) string {
	words := strings.FieldsFunc(name, func(c rune) bool { return c >= 0x80 || !isWordByte(byte(c)) && c != '-' })
	return "%{" + strings.TrimLeft(strings.Join(words, "_"), "-0123456789") + "_unknown}"
}
