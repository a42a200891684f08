package audit

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"litscope/corpus/check"
	"litscope/corpus/source"
)

// disabled reports whether a word was spoilt on purpose, as XCHECK, C_HECK and FIXME-CHECK are.
func disabled(word, stem string, prefixes []string) bool {
	upper := strings.ToUpper(word)
	for _, mark := range [...]string{"FIXME", "TODO", "DISABLE", "XFAIL", "BROKEN", "SKIP", "IGNORE", "DONT", "XXX", "WANT", "SHOULD", "FUTURE", "EXPECTED", "PENDING"} {
		if strings.Contains(upper, mark) {
			return true
		}
	}
	for _, piece := range strings.Split(fold(word), "-") {
		if piece == "COM" || piece == "RUN" || piece == "NOTE" || piece == "OFF" {
			return true
		}
	}
	if before, _, found := strings.Cut(upper, "CHECK"); found && slices.Contains([]string{"NO", "NOT", "UN", "X"}, strings.Trim(before, "-_")) {
		return true
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return defaced(stem, prefix) }) || defaced(stem, "CHECK") ||
		strings.Trim(word, "xX-_") != word && len(word) > 4 && isSuffix(word[max(strings.LastIndexByte(strings.TrimRight(word, "xX-_"), '-'), 0):len(strings.TrimRight(word, "xX-_"))])
}

// defaced reports whether a stem is a prefix with an x or an underscore put in.
func defaced(stem, prefix string) bool {
	extra := len(stem) - len(prefix)
	if extra < 1 || extra > 2 {
		return false
	}
	for at := 0; at <= len(prefix); at++ {
		if stem[:at] == prefix[:at] && stem[at+extra:] == prefix[at:] {
			mark := stem[at : at+extra]
			if strings.Trim(mark, "xX_") == "" || at == 0 && strings.Trim(mark, "xX-") == "" {
				return true
			}
		}
	}
	return false
}

// hasBlock reports whether text holds FileCheck's own syntax.
func hasBlock(text []byte) bool {
	return bytes.Contains(text, []byte("{{")) || bytes.Contains(text, []byte("[["))
}

// readsAsProse reports whether text is more like a sentence than like a tool's output.
func readsAsProse(text []byte) bool {
	if hasBlock(text) {
		return false
	}
	words, plain, glue := bytes.Fields(text), 0, 0
	for _, word := range words {
		word = bytes.ToLower(bytes.Trim(word, ".,()'"))
		if len(word) > 0 && !slices.ContainsFunc(word, func(c byte) bool { return !isLetter(c) && c != '\'' && c != '-' }) {
			plain++
		}
		if strings.Contains(glueWords, " "+string(word)+" ") && len(words) > 1 {
			glue++
		}
	}
	return glue > 0 && 2*plain > len(words) || plain == len(words) && plain > 3
}

// glueWords are common in English and rare in IR.
const glueWords = " the that this these those we it its is are was were be been has have does doesn't don't should must can can't cannot will would" +
	" how whether when which because but only also of on an there here lines line above below "

// besideDirective reports whether the line above or below a span holds a live directive.
func (p *pass) besideDirective(span source.Span) bool {
	line := source.LineAround(p.Text, span.Start)
	from, to := source.LineAround(p.Text, max(line.Start-1, 0)).Start, source.LineAround(p.Text, min(line.End+1, len(p.Text))).End
	next := p.directiveAfter(from)
	return next < len(p.Directives) && p.Directives[next].Prefix.Start < to
}

// meansDirective reports whether a lookalike with a prefix in force is a directive, rather than prose or a heading.
func (p *pass) meansDirective(l *lookalike) bool {
	rest := l.rest.In(p.Text)
	switch {
	case l.suffix == "-EMPTY":
		return len(rest) == 0
	case len(rest) == 0:
		return false
	case l.end == noColon && l.head.End == l.rest.Start && !hasBlock(rest[:min(2, len(rest))]) && p.Text[l.head.End-1] != ';':
		return false // CHECK(x), ARM/Thumb
	case l.suffix != "":
		return l.end != noColon || !readsAsProse(rest)
	case readsAsProse(rest):
		return false
	case hasBlock(rest):
		return true
	}
	// A bare prefix such as ARM also opens headings, and Check opens sentences.
	shouted := strings.Contains(l.word, "HEC") || strings.HasPrefix(l.word, "CH") && len(l.word) >= len("CHCK")
	return shouted || (l.end != noColon || looksLikeCode(rest)) && p.besideDirective(l.head)
}

func looksLikeCode(text []byte) bool {
	return bytes.ContainsAny(text, "%@$#=[]{}<>") || bytes.Count(text, []byte(", ")) > 0
}

// revivable reports whether FileCheck would accept a lookalike's pattern under the directive that was meant.
func (p *pass) revivable(l *lookalike) bool {
	line := "CHECK: first\nCHECK" + l.suffix + ": " + p.text(l.rest)
	return check.Parse([]byte(line), &check.Options{}).Valid()
}

// directiveAfter returns the index of the first directive that starts at or after an offset.
func (p *pass) directiveAfter(offset int) int {
	return sort.Search(len(p.Directives), func(i int) bool { return p.Directives[i].Prefix.Start >= offset })
}
