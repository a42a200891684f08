package audit

import (
	"litscope/internal/source"
)

var regexEscape = Rule{
	Name: "regex-escape", Severity: Warning,
	Summary: `A regex has \s, \d or \w, which FileCheck reads as letters`,
	Text: `FileCheck's regexes are POSIX. There \d is the letter d, and [^\s] is any byte but a backslash and the letter s.

    // CHECK: br label %[[NEXT:[^\s]+]]
    // CHECK-NOT: align {{\d+}}

Under the Python filecheck these are classes, and are left alone. All uses of one escape in a test are one finding. The fix writes the POSIX class. It is never certain, since the pattern then matches other text: try it with --verify.`,
	check: func(p *pass) {
		var all []source.Edit
		for _, regex := range p.screen().escaped {
			all = append(all, posixClasses(p.Text, regex)...)
		}
		for _, edits := range groupBy(all, func(edit source.Edit) string { return p.text(edit.Span) }) {
			var spans []source.Span
			for _, edit := range edits {
				spans = append(spans, edit.Span)
			}
			escape := p.text(spans[0])
			p.reportSpans(spans, "FileCheck's regexes have no class "+escape+": it stands for the letter "+escape[1:], &Fix{Title: "write " + edits[0].Text, Edits: edits})
		}
	},
}

// posixClasses returns an edit for each of Perl's classes in a regex.
func posixClasses(text []byte, regex source.Span) (edits []source.Edit) {
	bracket := -1 // where the open bracket expression's members start
	for at := regex.Start; at+1 < regex.End; at++ {
		switch c, next := text[at], text[at+1]; {
		case c == '[' && bracket < 0:
			if bracket = at + 1; next == '^' {
				bracket++
			}
		case c == '[' && next == ':':
			for at++; at < regex.End && text[at] != ']'; {
				at++
			}
		case c == ']' && at > bracket:
			bracket = -1
		case c == '\\':
			if class := posixClass(next, bracket >= 0); class != "" {
				edits = append(edits, source.Edit{Span: source.Span{Start: at, End: at + 2}, Text: class})
			}
			if bracket < 0 || next == '\\' {
				at++
			}
		}
	}
	return edits
}

func posixClass(letter byte, inBracket bool) string {
	var members string
	switch letter | 0x20 {
	case 's':
		members = "[:space:]"
	case 'd':
		members = "0-9"
	case 'w':
		members = "[:alnum:]_"
	}
	switch negated := letter < 'a'; {
	case members == "" || negated && inBracket:
		return ""
	case inBracket:
		return members
	case negated:
		return "[^" + members + "]"
	}
	return "[" + members + "]"
}
