// Package syntax reads FileCheck's flags and its CHECK lines, for the runner, the
// indexer, the audit and the editor alike. It never fails: it returns what it
// understood, and diagnostics for what FileCheck would reject. Every span counts
// bytes of the text as given.
//
// It has three layers, each dearer than the one before:
//
//   - a Finder lists the directives of a text, without allocating;
//   - Pattern.Parse splits one directive into parts, in a buffer that it reuses;
//   - Parse does both for a whole file, and checks regexes and variables too.
//
// Shared is Parse for a text that many calls read.
package syntax

import "strings"

// Options are the flags of one FileCheck call. The zero value has FileCheck's defaults.
type Options struct {
	CheckFile       Argument   // the positional argument
	InputFile       *Argument  // nil for standard input, as is "-"
	Prefixes        []Argument // as given; see PrefixNames
	CommentPrefixes []Argument // as given; see CommentNames
	Defines         []Argument // what follows each -D
	ImplicitNots    []Argument

	AllowDAGOverlap     bool
	AllowEmpty          bool
	AllowUnusedPrefixes bool
	EnableVarScope      bool
	IgnoreCase          bool
	MatchFullLines      bool
	StrictWhitespace    bool

	Verbose, VeryVerbose bool
	Color                *bool // nil to colour only a terminal
	Dump                 Dump
	DumpFilter           DumpFilter
	DumpContext          *int // nil for the default
	Help, Version        bool
}

// Argument is a value on the command line, and where it was written.
type Argument struct {
	Value  string
	Index  int // of the argument that holds it, or -1 for FILECHECK_OPTS
	Offset int // of Value within that argument
}

// Dump says when to print the annotated input. Of several, the greatest wins.
type Dump uint8

// The values of --dump-input.
const (
	DumpDefault Dump = iota
	DumpNever
	DumpOnFailure
	DumpAlways
	DumpHelp
)

// DumpFilter says which lines of the input to print. Of several, the greatest wins.
type DumpFilter uint8

// The values of --dump-input-filter.
const (
	FilterDefault DumpFilter = iota
	FilterError
	FilterAnnotation
	FilterAnnotationFull
	FilterAll
)

// PrefixNames returns the check prefixes in force: those given, or CHECK.
func (o *Options) PrefixNames() []string { return valuesOr(o.Prefixes, "CHECK") }

// CommentNames returns the comment prefixes in force: those given, or COM and RUN.
func (o *Options) CommentNames() []string { return valuesOr(o.CommentPrefixes, "COM", "RUN") }

// FullLine reports whether a directive's pattern must match a whole line.
func (o *Options) FullLine(d *Directive) bool { return o.MatchFullLines && !d.Literal && d.Kind != Not }

func valuesOr(arguments []Argument, defaults ...string) []string {
	if len(arguments) == 0 {
		return defaults
	}
	values := make([]string, len(arguments))
	for i, argument := range arguments {
		values[i] = argument.Value
	}
	return values
}

// OptionsError is FileCheck's refusal of a command line.
type OptionsError struct {
	Status int // FileCheck's exit status
	Index  int // of the first argument at fault, or -1 for FILECHECK_OPTS
	lines  []string
}

// programName stands for the command's name in a message. No argument can hold it.
const programName = "\x00"

func (e *OptionsError) Error() string { return e.Message("FileCheck") }

// Message is what FileCheck prints when it is called by the given name.
func (e *OptionsError) Message(program string) string {
	return strings.ReplaceAll(strings.Join(e.lines, "\n"), programName, program)
}

func (e *OptionsError) add(index int, line string) {
	if len(e.lines) == 0 {
		e.Index = index
	}
	e.lines = append(e.lines, line)
}

func (e *OptionsError) checkDefines(defines []Argument) {
	for _, define := range defines {
		switch strings.IndexByte(define.Value, '=') {
		case -1:
			e.add(define.Index, "Missing equal sign in command-line definition '-D"+define.Value+"'")
		case 0:
			e.add(define.Index, "Missing variable name in command-line definition '-D"+define.Value+"'")
		}
	}
}

// checkPrefixes reports the first prefix that is malformed or already taken.
func (e *OptionsError) checkPrefixes(kind string, prefixes []Argument, others []string) {
	taken := map[string]bool{}
	for _, name := range others {
		taken[name] = true
	}
	for _, prefix := range prefixes {
		var rule string
		switch name := prefix.Value; {
		case name == "":
			rule = "not be the empty string"
		case wordEnd([]byte(name), 0) < len(name):
			rule = "start with a letter and contain only alphanumeric characters, hyphens, and underscores: '" + name + "'"
		case taken[name]:
			rule = "be unique among check and comment prefixes: '" + name + "'"
		default:
			taken[name] = true
			continue
		}
		e.add(prefix.Index, "error: supplied "+kind+" prefix must "+rule)
		return
	}
}

// validate finds the faults that lie in values rather than in the spelling of flags.
func (o *Options) validate(e *OptionsError) {
	if e.checkDefines(o.Defines); len(e.lines) > 0 {
		return
	}
	var taken []string
	if len(o.CommentPrefixes) == 0 {
		taken = o.CommentNames()
	}
	if e.checkPrefixes("check", o.Prefixes, taken); len(e.lines) == 0 && len(o.CommentPrefixes) > 0 {
		e.checkPrefixes("comment", o.CommentPrefixes, o.PrefixNames())
	}
}
