package repair

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/compose"
)

// A merger makes one text of what several calls want.
type merger struct {
	calls []*call
	style *compose.Style
	text  []byte
}

// A camp is the calls that want the same lines at one place.
type camp struct {
	lines []line
	calls []*call
}

// camps sorts the calls that read a directive by what they want in one part of their wishes.
func (m *merger) camps(d *syntax.Directive, part int) (camps []camp) {
	for _, c := range m.readers(string(d.Prefix.In(m.text)), d) {
		var lines []line
		wish := c.script[d.Prefix.Start]
		if wish != nil {
			lines = wish.parts[part]
		}
		if part == itself && (wish == nil || !wish.isRewritten) {
			lines = []line{lineOfDirective(m.text, d)}
		}
		i := slices.IndexFunc(camps, func(other camp) bool { return slices.Equal(other.lines, lines) })
		if i < 0 {
			i, camps = len(camps), append(camps, camp{lines: lines})
		}
		camps[i].calls = append(camps[i].calls, c)
	}
	return camps
}

// readers returns the calls that would read a directive of some prefix, if it stood beside another.
func (m *merger) readers(prefix string, beside *syntax.Directive) []*call {
	return slices.DeleteFunc(slices.Clone(m.calls), func(c *call) bool {
		file := c.result.File
		isOutside := c.Call.Part != "" && (beside.Prefix.Start >= len(file.Text) || beside.Prefix.Start < m.partStart(c))
		return isOutside || !slices.Contains(file.Options.PrefixNames(), prefix)
	})
}

// partStart returns where the directives start that read the same split-file part as a call.
func (m *merger) partStart(c *call) int {
	start := len(m.text)
	for _, other := range m.calls {
		if other.Call.Part == c.Call.Part && len(other.result.File.Directives) > 0 {
			start = min(start, other.result.File.Directives[0].Prefix.Start)
		}
	}
	return start
}

// common returns the text in which every change that any call wants is made for all. It is
// nil if two want different changes, or one would remove a line that another needs.
func (m *merger) common() (text []byte, disputed bool) {
	text, refusal := m.merge(func(d *syntax.Directive, part int, camps []camp) ([]line, *Refusal) {
		if len(camps) == 1 && m.suitsReaders(camps[0], d) {
			return camps[0].lines, nil
		}
		disputed = true
		changes := slices.DeleteFunc(camps, func(c camp) bool {
			return part != itself && len(c.lines) == 0 || part == itself && slices.Equal(c.lines, []line{lineOfDirective(m.text, d)})
		})
		if len(changes) != 1 || len(changes[0].lines) == 0 || part == itself && !strings.Contains(changes[0].lines[0].Pattern, "[[") {
			return nil, new(Refusal)
		}
		return changes[0].lines, nil
	})
	if refusal != nil {
		return nil, true
	}
	return text, disputed
}

func (m *merger) suitsReaders(c camp, d *syntax.Directive) bool {
	return !slices.ContainsFunc(c.lines, func(l line) bool { return !slices.Equal(m.readers(l.Prefix, d), c.calls) })
}

// split returns the text in which each call has what it wants, under prefixes of its own where the calls differ.
func (m *merger) split() ([]byte, *Refusal) {
	return m.merge(func(d *syntax.Directive, _ int, camps []camp) (lines []line, refusal *Refusal) {
		for _, c := range camps {
			for _, l := range c.lines {
				prefixes := m.prefixesFor(c.calls, l.Prefix, d)
				if prefixes == nil {
					message := fmt.Sprintf("the RUN line at line %d now needs other checks here than others that read them; give it a prefix of its own", c.calls[0].Call.Line)
					return nil, &Refusal{NeedsPrefix, lineOf(m.text, d.Prefix.Start), message}
				}
				for _, prefix := range prefixes {
					l.Prefix = prefix
					lines = append(lines, l)
				}
			}
		}
		return lines, nil
	})
}

// prefixesFor returns few prefixes that together reach some calls once each and no others, or nil.
func (m *merger) prefixesFor(calls []*call, preferred string, d *syntax.Directive) (prefixes []string) {
	left := slices.Clone(calls)
	for len(left) > 0 {
		best, reached := "", []*call(nil)
		for _, prefix := range append([]string{preferred}, left[0].result.File.Options.PrefixNames()...) {
			readers := m.readers(prefix, d)
			if len(readers) > len(reached) && !slices.ContainsFunc(readers, func(c *call) bool { return !slices.Contains(left, c) }) {
				best, reached = prefix, readers
			}
		}
		if best == "" {
			return nil
		}
		prefixes = append(prefixes, best)
		left = slices.DeleteFunc(left, func(c *call) bool { return slices.Contains(reached, c) })
	}
	return prefixes
}

// merge edits the text at each directive where a call has a wish. Decide says which lines the camps get.
func (m *merger) merge(decide func(d *syntax.Directive, part int, camps []camp) ([]line, *Refusal)) ([]byte, *Refusal) {
	directives := map[int]*syntax.Directive{}
	for _, c := range m.calls {
		for offset, wish := range c.script {
			directives[offset] = wish.directive
		}
	}
	var edits []source.Edit
	for _, offset := range slices.Sorted(maps.Keys(directives)) {
		d := directives[offset]
		var parts [3][]line
		for part := range parts {
			var refusal *Refusal
			parts[part], refusal = decide(d, part, m.camps(d, part))
			if refusal != nil {
				return nil, refusal
			}
		}
		edits = append(edits, m.edits(d, parts, directives)...)
	}
	return source.Apply(m.text, m.closeUp(edits)), nil
}

// closeUp deletes a blank line along with a paragraph of checks that had one on each side.
func (m *merger) closeUp(edits []source.Edit) []source.Edit {
	isBlank := func(line source.Span) bool { return len(bytes.TrimSpace(line.In(m.text))) == 0 }
	start := 0
	for i, edit := range edits {
		if i == 0 || edits[i-1].Span.End != edit.Span.Start || edits[i-1].Text != "" {
			start = edit.Span.Start
		}
		isLast := i+1 == len(edits) || edits[i+1].Span.Start > edit.Span.End
		if edit.Text != "" || !isLast || start == 0 || m.text[start-1] != '\n' || m.text[edit.Span.End-1] != '\n' || i > 0 && edits[i-1].Span.End == start {
			continue
		}
		below := source.LineAround(m.text, edit.Span.End)
		if below.End < len(m.text) && isBlank(below) && isBlank(source.LineAround(m.text, start-1)) {
			edits[i].Span.End = below.End + 1
		}
	}
	return edits
}

// edits returns the edits that put lines before a directive, in its place and after it.
func (m *merger) edits(d *syntax.Directive, parts [3][]line, directives map[int]*syntax.Directive) (edits []source.Edit) {
	layOut := func(lines []line) string {
		var text strings.Builder
		for _, l := range lines {
			text.WriteString(m.style.Lines(directives[l.like], l.plain()))
		}
		return text.String()
	}
	whole := source.LineAround(m.text, d.Prefix.Start)
	if len(parts[before]) > 0 {
		edits = append(edits, m.style.Insert(whole.Start, layOut(parts[before])))
	}
	own := parts[itself]
	if len(own) == 0 {
		edits = append(edits, m.style.Delete(d))
	} else {
		edits, own = append(edits, m.replacement(d, own[0])), own[1:]
	}
	following := slices.Concat(own, parts[after])
	if len(following) > 0 {
		edits = append(edits, m.style.Insert(min(whole.End+1, len(m.text)), layOut(following)))
	}
	return edits
}

func (m *merger) replacement(d *syntax.Directive, l line) source.Edit {
	old := lineOfDirective(m.text, d)
	old.Pattern = l.Pattern
	if old == l {
		return source.Edit{Span: d.Pattern, Text: l.Pattern}
	}
	return m.style.Replace(d, l.plain())
}

// plain returns the check, with no count of one.
func (l line) plain() compose.Check {
	if l.Kind == syntax.Count && l.Times == 1 {
		l.Kind = syntax.Plain
	}
	return l.Check
}
