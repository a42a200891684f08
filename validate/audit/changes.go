package audit

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strings"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// These stand in a shape for the use of a capture, and for a regex or a definition.
const used, wild = "\x01", "\x02"

// A check is a directive less what does not bear on its strength: its prefix, its blanks and the names of its captures.
type check struct {
	kind     syntax.Kind
	shape    string
	prefix   string
	written  string
	span     source.Span
	after    string // the first word of the match above it
	fresh    bool   // the older version lacked it, under this prefix
	captures bool   // it defines one
	tight    bool   // a -NEXT follows it, so a test without it is stricter there
}

// key takes a -DAG and a -LABEL for a plain check, as tests move between those for good reasons.
func (c check) key() string {
	if c.kind == syntax.DAG || c.kind == syntax.Label {
		c.kind = syntax.Plain
	}
	return fmt.Sprint(c.kind, c.shape)
}

func (c check) quoted() string {
	const longest = 80
	if runes := []rune(c.written); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return c.written
}

// A subject is a function or a section of a test's input, with the checks on it.
type subject struct {
	input  string // without comments and blanks
	place  source.Span
	checks []check

	lastWord string // for check.after
}

// A change is how the checks on one subject differ between two versions of a test.
type change struct {
	place        source.Span // in the newer
	lost, gained []check
	checks       []check // all that it has now
}

// changesOfChecks pairs the subjects whose input is the same. It also counts, by key, the checks that the whole test has lost, as others have only moved.
func changesOfChecks(before, now *corpus.Test) (changes []change, gone map[string]int) {
	old, subjects := map[string]*subject{}, subjectsOf(now)
	then := subjectsOf(before)
	for _, s := range then {
		old[s.input] = s
	}
	// A test of one section keeps that subject when it only gains input.
	if len(before.Sections) == 1 && len(now.Sections) == 1 && holdsAll(inputLines(now), inputLines(before)) {
		old[subjects[0].input] = then[0]
	}
	for _, s := range subjects {
		was := old[s.input]
		if was == nil || s.input == "" && len(now.ForeignCalls()) > 0 { // a check file's input is elsewhere
			continue
		}
		had := map[[2]string]bool{}
		for _, c := range was.checks {
			had[[2]string{c.prefix, c.key()}] = true
		}
		for i, c := range s.checks {
			s.checks[i].fresh = !had[[2]string{c.prefix, c.key()}]
		}
		changes = append(changes, change{s.place, surplus(was.checks, s.checks), surplus(s.checks, was.checks), s.checks})
	}
	gone = map[string]int{}
	for _, c := range surplus(allChecks(then), allChecks(subjects)) {
		gone[c.key()]++
	}
	return changes, gone
}

func allChecks(subjects []*subject) (all []check) {
	for _, s := range subjects {
		all = append(all, s.checks...)
	}
	return all
}

// surplus returns the checks of some that others lack. Prefixes may merge and part, so each is held to the prefix of others that has it most.
func surplus(some, others []check) (left []check) {
	most, counts := map[string]int{}, map[[2]string]int{}
	for _, c := range others {
		under := [2]string{c.prefix, c.key()}
		counts[under]++
		most[c.key()] = max(most[c.key()], counts[under])
	}
	clear(counts)
	for _, c := range some {
		under := [2]string{c.prefix, c.key()}
		counts[under]++
		if counts[under] > most[c.key()] {
			left = append(left, c)
		}
	}
	return left
}

// subjectsOf lists a test's sections and then its functions. Those with the same input are one.
func subjectsOf(test *corpus.Test) (subjects []*subject) {
	input, byInput := onlyInput(test), map[string]*subject{}
	subjectAt := func(kind string, span source.Span) *subject {
		key := strings.Join(strings.Fields(string(span.In(input))), "")
		if key != "" {
			key = kind + key
		}
		if byInput[key] == nil {
			byInput[key] = &subject{input: key, place: source.Span{Start: span.Start, End: span.Start}}
			subjects = append(subjects, byInput[key])
		}
		return byInput[key]
	}
	var sections []*subject
	for _, section := range test.Sections {
		sections = append(sections, subjectAt("section ", section.Span))
	}
	functions := functionsOf(test, input)
	named := map[string]*function{}
	for i := range functions {
		f := &functions[i]
		f.subject = subjectAt("function ", f.span)
		f.subject.place = f.name
		named[fmt.Sprint(test.SectionAt(f.span.Start), string(f.name.In(input)))] = f
	}
	var current *subject
	wasInside := false
	var pattern syntax.Pattern
	for i, section := 0, -1; i < len(test.Directives); i++ {
		d := &test.Directives[i]
		if at := test.SectionAt(d.Prefix.Start); at != section {
			section, current = at, sections[at]
		}
		around := sort.Search(len(functions), func(i int) bool { return functions[i].span.End > d.Prefix.Start })
		opened := named[fmt.Sprint(section, nameOpenedBy(test.Text, d))]
		inside := around < len(functions) && functions[around].span.Holds(d.Prefix.Start)
		switch {
		case opened != nil:
			current = opened.subject
		case inside:
			current = functions[around].subject
		case wasInside: // a function whose checks are in its body has none below it
			current = sections[section]
		}
		wasInside = inside && opened == nil
		if len(current.checks) == 0 && current == sections[section] {
			current.place = d.Span()
		}
		c := checkOf(test, i, &pattern)
		c.after = current.lastWord
		if c.kind != syntax.Not {
			current.lastWord = firstWord(c.shape)
		}
		current.checks = append(current.checks, c)
	}
	return subjects
}

type function struct {
	name, span source.Span
	subject    *subject
}

// functionsOf lists, in order, the functions that hold no other.
func functionsOf(test *corpus.Test, input []byte) (functions []function) {
	language, known := map[corpus.Language]ir.Language{corpus.MLIR: ir.MLIR, corpus.LLVM: ir.LLVM}[test.Language]
	if !known {
		return nil
	}
	structure := ir.Parse(language, input)
	for _, i := range structure.Functions() {
		op := &structure.Ops[i]
		for len(functions) > 0 && functions[len(functions)-1].span.End > op.Span.Start {
			functions = functions[:len(functions)-1]
		}
		name := op.Symbol
		if input[name.Start] == '@' {
			name.Start++
		}
		functions = append(functions, function{name: name, span: op.Span})
	}
	return functions
}

// nameOpenedBy returns the name of the function whose checks a directive starts, or "".
func nameOpenedBy(text []byte, d *corpus.Directive) string {
	pattern := string(d.Pattern.In(text))
	before, name, found := strings.Cut(pattern, "@")
	if !found && d.Kind == syntax.Label {
		name = pattern
	} else if d.Kind != syntax.Label && (d.Kind == syntax.Not || !strings.Contains(before, "func") && !strings.Contains(before, "define")) {
		return ""
	}
	if end := strings.IndexAny(name, "(:{ "); end >= 0 {
		return name[:end]
	}
	return name
}

func checkOf(test *corpus.Test, i int, pattern *syntax.Pattern) check {
	d := &test.Directives[i]
	pattern.Parse(test.Text, &d.Directive)
	var shape strings.Builder
	for _, part := range pattern.Parts {
		switch {
		case part.Kind == syntax.Text:
			shape.WriteString(strings.Join(strings.Fields(string(part.Body.In(test.Text))), ""))
		case part.Kind == syntax.Use || len(part.Terms) > 0:
			shape.WriteString(used)
		default:
			shape.WriteString(wild)
		}
	}
	// The sigil of a value may stand inside its capture or before it.
	sigils := strings.NewReplacer("%"+used, used, "%"+wild, wild, "#"+used, used, "#"+wild, wild)
	c := check{kind: d.Kind, shape: sigils.Replace(shape.String()), prefix: string(d.Prefix.In(test.Text)), written: string(d.Span().In(test.Text)), span: d.Span()}
	c.captures = slices.ContainsFunc(pattern.Parts, func(part syntax.Part) bool { return part.Defines() })
	next := slices.IndexFunc(test.Directives[i+1:min(i+50, len(test.Directives))], func(next corpus.Directive) bool { return next.Kind != syntax.Same })
	c.tight = d.Kind != syntax.Label && next >= 0 && test.Directives[i+1+next].Kind == syntax.Next
	return c
}

// onlyInput returns a test's text with blanks for all that is not input.
func onlyInput(test *corpus.Test) []byte {
	input := bytes.Clone(test.Text)
	for _, region := range test.Regions {
		marksSection := region.Start == test.Sections[test.SectionAt(region.Start)].Start && region.Place == corpus.InComment && bytes.HasSuffix(region.In(input), []byte("// -----"))
		for at := region.Start; at < region.End && !marksSection; at++ {
			input[at] = ' '
		}
	}
	return input
}

func inputLines(test *corpus.Test) map[string]int {
	lines := map[string]int{}
	for line := range bytes.Lines(onlyInput(test)) {
		if words := bytes.Fields(line); len(words) > 0 {
			lines[string(bytes.Join(words, nil))]++
		}
	}
	return lines
}

func holdsAll(all, some map[string]int) bool {
	for line, count := range some {
		if all[line] < count {
			return false
		}
	}
	return true
}
