package syntax

import (
	"bytes"
	"math"
	"strconv"

	"litscope/internal/source"
)

// Kind is what a directive's suffix asks for.
type Kind uint8

// The kinds of directive. FileCheck rejects a file that holds one of the last three.
const (
	Plain Kind = iota
	Next
	Same
	Empty
	Not
	DAG
	Label
	Count
	Misspelt // CHECK_NEXT:
	BadNot   // CHECK-DAG-NOT:
	BadCount // CHECK-COUNT-x:
)

var suffixes = [...]string{Next: "NEXT", Same: "SAME", Empty: "EMPTY", Not: "NOT", DAG: "DAG", Label: "LABEL", Count: "COUNT", BadCount: ""}

// Suffix is the kind as written after a prefix and a hyphen, such as "NEXT". Plain and invalid kinds have none.
func (k Kind) Suffix() string { return suffixes[k] }

// Valid reports whether FileCheck accepts the kind.
func (k Kind) Valid() bool { return k < Misspelt }

// Directive is one CHECK line.
type Directive struct {
	Prefix      source.Span // CHECK
	Suffix      source.Span // -NEXT{LITERAL}, without the colon; for an invalid kind, up to the fault
	Pattern     source.Span // without the blanks that FileCheck ignores
	Line        int         // counted from 1
	PrefixIndex int         // in the prefixes given to the Finder
	Times       int32       // the n of -COUNT-n, else 1
	Kind        Kind
	Literal     bool // has {LITERAL}
	Loose       bool // "[[" opens a block only before a name, as for the Python filecheck; no Finder sets it
}

// Span covers the directive from its prefix to the end of its pattern.
func (d *Directive) Span() source.Span { return source.Span{Start: d.Prefix.Start, End: d.Pattern.End} }

// readSuffix reads what follows the prefix. It returns where the pattern may
// start, or 0 if this is no directive.
func (d *Directive) readSuffix(text []byte) int {
	at := d.Prefix.End
	d.Kind, d.Times, d.Literal = Plain, 1, false
	if at == len(text) {
		return 0
	}
	separator := text[at]
	if separator == '-' || separator == '_' {
		if at = d.readKind(text, at+1); at == 0 {
			return 0
		}
	}
	if d.Kind.Valid() {
		if hasAt(text, at, "{") {
			at, d.Literal = modifiersEnd(text, at), true
		}
		if at == 0 || !hasAt(text, at, ":") {
			return 0
		}
	}
	d.Suffix = source.Span{Start: d.Prefix.End, End: at}
	if d.Kind.Valid() {
		at++
	}
	if separator == '_' {
		d.Kind, d.Suffix.End = Misspelt, at
	}
	return at
}

// readKind reads the word after the hyphen and returns its end, or 0 if it names no kind.
func (d *Directive) readKind(text []byte, at int) int {
	d.Kind = kindAt(text, at)
	end := at + len(d.Kind.Suffix())
	switch {
	case d.Kind == Plain:
		return 0
	case !hasAt(text, end, "-"):
		if d.Kind == Count {
			return 0
		}
	case d.Kind == Count:
		return d.readCount(text, end+1)
	default:
		second := kindAt(text, end+1)
		other := min(d.Kind, second)
		if other == Not {
			other = max(d.Kind, second)
		}
		if (d.Kind == Not) != (second == Not) && other != Plain && other <= DAG && hasAt(text, end+1+len(second.Suffix()), ":") {
			d.Kind = BadNot
			return at
		}
	}
	return end
}

func kindAt(text []byte, at int) Kind {
	if hasAt(text, at, "NEXT") { // nine in ten, and a constant compares fastest
		return Next
	}
	for kind := Same; kind <= Count; kind++ {
		if hasAt(text, at, kind.Suffix()) {
			return kind
		}
	}
	return Plain
}

func (d *Directive) readCount(text []byte, at int) int {
	end := at
	if hasAt(text, at, "-") {
		end++
	}
	end = digitsEnd(text, end, 10)
	times, err := strconv.ParseInt(string(text[at:end]), 10, 64)
	if err != nil {
		end = at
	}
	if err != nil || times <= 0 || times > math.MaxInt32 || !hasAt(text, end, ":") && !hasAt(text, end, "{") {
		d.Kind = BadCount
	} else {
		d.Times = int32(times)
	}
	return end
}

// modifiersEnd returns the end of the "{LITERAL, LITERAL}" at at, or 0.
func modifiersEnd(text []byte, at int) int {
	const spaces = " \t\n\v\f\r"
	rest := text[at:]
	for more := true; more; more = hasAt(rest, 0, ",") {
		var found bool
		if rest, found = bytes.CutPrefix(bytes.TrimLeft(rest[1:], spaces), []byte("LITERAL")); !found {
			return 0
		}
		rest = bytes.TrimLeft(rest, spaces)
	}
	if !hasAt(rest, 0, "}") {
		return 0
	}
	return len(text) - len(rest) + 1
}
