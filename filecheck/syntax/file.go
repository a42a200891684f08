package syntax

import (
	"slices"
	"strconv"
	"strings"

	"litscope/filecheck/ere"
	"litscope/internal/source"
)

// File is a check file as one FileCheck call reads it. It is not safe for concurrent use.
type File struct {
	Text        []byte
	Options     *Options
	Directives  []Directive
	Diagnostics []Diagnostic // in Text, in the order that FileCheck would meet them
	// Unused are the prefixes, sorted, for whose lack of directives FileCheck rejects the file.
	Unused []string

	Defines      Defines
	ImplicitNots []ImplicitNot

	variables map[string]variable
	regexes   map[string]*ere.Regexp
	scratch   []byte
}

// Defines are the -D flags, written out as the text in which FileCheck reports their faults.
type Defines struct {
	Text        []byte
	Parts       []Part // a Definition whose Body is the value, a Numeric, or Invalid
	Diagnostics []Diagnostic
}

// ImplicitNot is an --implicit-check-not flag, written out likewise.
type ImplicitNot struct {
	Text        []byte
	Directive   Directive
	Diagnostics []Diagnostic
}

// Parse reads a check file, and finds all for which FileCheck would reject it.
// Pattern.Parse gives the parts of each of its directives.
func Parse(text []byte, options *Options) *File { return NewShared(text).Parse(options) }

func newFile(text []byte, options *Options, directives []Directive) *File {
	f := &File{Text: text, Options: options, Directives: directives, variables: map[string]variable{}, regexes: map[string]*ere.Regexp{}}
	v := validator{File: f, tooLate: map[string]bool{}}
	v.readDefines()
	v.readImplicitNots()

	prefixes := options.PrefixNames()
	used := make([]bool, len(prefixes))
	v.in(text, &f.Diagnostics, !options.StrictWhitespace)
	for i := range f.Directives {
		d := &f.Directives[i]
		v.directive(d, prefixes[d.PrefixIndex])
		used[d.PrefixIndex] = true
	}
	excused := len(f.Directives) > 0 && options.AllowUnusedPrefixes || len(options.Prefixes) == 0 && len(f.ImplicitNots) > 0
	for i, prefix := range prefixes {
		if !used[i] && !excused {
			f.Unused = append(f.Unused, prefix)
		}
	}
	slices.Sort(f.Unused)
	return f
}

// Copy returns the same file, for use in another goroutine.
func (f *File) Copy() *File {
	copied := *f
	copied.regexes, copied.scratch = map[string]*ere.Regexp{}, nil
	return &copied
}

// Valid reports whether FileCheck would go on to read its input.
func (f *File) Valid() bool {
	return len(f.Diagnostics) == 0 && len(f.Defines.Diagnostics) == 0 && len(f.Unused) == 0
}

// Regexp parses the regex of a part, once for the file. With squeeze, a run of blanks in it counts as one.
func (f *File) Regexp(src []byte, squeeze bool) (*ere.Regexp, error) {
	if squeeze {
		f.scratch = AppendCanonical(f.scratch[:0], src, false)
		src = f.scratch
	}
	if re := f.regexes[string(src)]; re != nil {
		return re, nil
	}
	re, err := ere.Parse(src, f.Options.IgnoreCase)
	if err == nil {
		f.regexes[string(src)] = re
	}
	return re, err
}

func (v *validator) readImplicitNots() {
	const opening = "-implicit-check-not='"
	v.ImplicitNots = make([]ImplicitNot, len(v.Options.ImplicitNots))
	for i, flag := range v.Options.ImplicitNots {
		not := &v.ImplicitNots[i]
		not.Text = []byte(opening + flag.Value + "'")
		not.Directive = Directive{Kind: Not, Times: 1, Pattern: span(len(opening), len(not.Text)-1)}
		if !v.Options.StrictWhitespace || !v.Options.MatchFullLines {
			not.Directive.Pattern = trimEnd(not.Text, not.Directive.Pattern)
		}
		v.in(not.Text, &not.Diagnostics, false)
		v.directive(&not.Directive, ImplicitPrefix)
	}
}

// ImplicitPrefix is the prefix that messages give to an --implicit-check-not.
const ImplicitPrefix = "IMPLICIT-CHECK"

func (v *validator) readDefines() {
	d := &v.Defines
	for i, flag := range v.Options.Defines {
		d.Text = append(d.Text, "Global define #"+strconv.Itoa(i+1)+": "...)
		written, closing := flag.Value, "\n"
		if strings.HasPrefix(written, "#") {
			d.Text = append(d.Text, written+" (parsed as: [["...)
			written, closing = strings.Replace(written, "=", ":", 1), "]])\n"
		}
		d.Parts = append(d.Parts, Part{Span: span(len(d.Text), len(d.Text)+len(written))})
		d.Text = append(d.Text, written+closing...)
	}
	v.in(d.Text, &d.Diagnostics, false)
	for i := range d.Parts {
		part, p := &d.Parts[i], Pattern{text: d.Text}
		if d.Text[part.Span.Start] == '#' {
			p.numeric(part, span(part.Span.Start+1, part.Span.End), false)
			if len(part.Terms) == 0 {
				p.fail(part, part.Body, "missing expression in numeric variable definition")
			}
		} else {
			p.stringDefine(part)
		}
		d.Diagnostics = append(d.Diagnostics, p.Diagnostics...)
		before := len(d.Diagnostics)
		if v.declare(part, 0); len(d.Diagnostics) > before {
			part.Kind = Invalid
		}
	}
}

func (p *Pattern) stringDefine(part *Part) {
	written := span(part.Span.Start, find(p.text, part.Span, '='))
	switch name, fault := readName(p.text, written); {
	case fault != "":
		p.fail(part, name, fault)
	case name != written || p.text[name.Start] == '@':
		p.fail(part, written, "invalid name in string variable definition '"+string(written.In(p.text))+"'")
	default:
		part.Kind, part.Name = Definition, name
		part.Body = source.Span{Start: min(name.End+1, part.Span.End), End: part.Span.End}
	}
}
