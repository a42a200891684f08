package repair

import (
	"slices"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
	"litscope/validate/compose"
)

// A script is what one call wants done at each directive, by the directive's offset in the file.
type script map[int]*wish

// A wish has the lines to stand before a directive, in its place and after it.
type wish struct {
	directive   *syntax.Directive
	parts       [3][]line
	isRewritten bool // or else it stays as it is, whatever its part says
}

// The parts of a wish.
const (
	before = iota
	itself
	after
)

// A line is a directive to write. Its prefix is only the one that it would best have.
type line struct {
	compose.Check
	like int // the offset of the directive whose layout it follows
}

func lineOfDirective(text []byte, d *syntax.Directive) line {
	return line{compose.Check{Prefix: string(d.Prefix.In(text)), Kind: d.Kind, Times: int(d.Times), Literal: d.Literal, Pattern: string(d.Pattern.In(text))}, d.Prefix.Start}
}

func (s script) at(d *syntax.Directive) *wish {
	if s[d.Prefix.Start] == nil {
		s[d.Prefix.Start] = &wish{directive: d}
	}
	return s[d.Prefix.Start]
}

func (p *plan) script() script {
	if len(p.early) > 0 {
		return p.early
	}
	var entries []*entry
	for _, b := range p.blocks {
		entries = append(entries, b.entries...)
	}
	s := script{}
	var above *entry // the last that has a place in the file
	for i, e := range entries {
		switch {
		case e.unplaced:
		case e.floating && !e.removed:
			p.insert(s, e, above, entries[i+1:])
		default:
			above = e
			if !e.block.Holds {
				p.rewrite(s, e)
			}
		}
	}
	return s
}

func (p *plan) lineOf(e *entry, like *syntax.Directive) line {
	l := line{compose.Check{Prefix: string(like.Prefix.In(p.File.Text)), Times: 1}, like.Prefix.Start}
	if e.check != nil {
		l = lineOfDirective(p.File.Text, e.check.Directive)
	}
	if e.pattern != "" || e.kind == syntax.Empty {
		l.Pattern = e.pattern
	}
	if l.Kind != e.kind || e.kind == syntax.Count {
		l.Kind, l.Times = e.kind, 1
	}
	return l
}

// appendLine folds the repetitions of a -COUNT that are still alike.
func appendLine(lines []line, next line) []line {
	last := len(lines) - 1
	if last >= 0 && next.Kind == syntax.Count && lines[last].Kind == syntax.Count && lines[last].Pattern == next.Pattern {
		lines[last].Times++
		return lines
	}
	return append(lines, next)
}

// rewrite records what becomes of a directive in its own place.
func (p *plan) rewrite(s script, e *entry) {
	w := s.at(e.check.Directive)
	w.isRewritten = true
	if e.removed {
		return
	}
	// New lines may stand between the repetitions of a -COUNT.
	w.parts[itself], w.parts[after] = append(w.parts[itself], w.parts[after]...), nil
	w.parts[itself] = appendLine(w.parts[itself], p.lineOf(e, e.check.Directive))
}

// insert puts a new or moved check beside the directive above it or the one below.
func (p *plan) insert(s script, e, above *entry, later []*entry) {
	var below *entry
	next := slices.IndexFunc(later, func(other *entry) bool { return !other.floating && !other.unplaced })
	if next >= 0 {
		below = later[next]
	}
	anchor, part := above, after
	if above == nil || below != nil && (len(s.at(below.check.Directive).parts[before]) > 0 || p.belongsBelow(e, above, below)) {
		anchor, part = below, before
	}
	if anchor == nil {
		return
	}
	l := p.lineOf(e, anchor.check.Directive)
	if e.check == nil && anchor.isPlaced() && p.mirrorsIndent(e.block) {
		l.Indent = p.values.indent(e.line) - p.values.indent(anchor.line)
	}
	w := s.at(anchor.check.Directive)
	w.parts[part] = appendLine(w.parts[part], l)
}

// belongsBelow reports whether a new check has more to do with the directive below it than with the one above.
func (p *plan) belongsBelow(e, above, below *entry) bool {
	switch {
	case e.kind == syntax.Same || above.check.Index == below.check.Index || above.check.Fate == align.Gone:
		return false
	case below.block != e.block || below.kind == syntax.Label:
		return p.definesAlias(e) && !p.definesAlias(above)
	case below.removed:
		return below.check.Fate == align.Gone
	case !below.isPlaced() || !above.isPlaced():
		return below.isPlaced()
	case isNext(e.kind) && below.line > e.line+1 && above.kind != syntax.Label && !p.isFunctionHeader(above.line):
		return false
	case above.kind == syntax.Label || above.kind == syntax.Same:
		return below.kind != syntax.Same
	}
	return below.line-e.line < e.line-above.line || p.values.indent(above.line) != p.values.indent(e.line) && p.values.indent(below.line) == p.values.indent(e.line)
}

func (p *plan) definesAlias(e *entry) bool {
	mentions := p.values.on(e.line)
	return e.isPlaced() && len(mentions) > 0 && mentions[0].Result && mentions[0].Global()
}

// mirrorsIndent reports whether a block's patterns are indented as their output is.
func (p *plan) mirrorsIndent(b *block) bool {
	if b.mirrors != nil {
		return *b.mirrors
	}
	var above *entry
	votes := 0
	for _, e := range b.entries {
		if e.check == nil || !e.isPlaced() || e.kind == syntax.Same {
			continue
		}
		if above != nil && p.values.indent(e.line) != p.values.indent(above.line) {
			shift, deeper := p.columnOf(e)-p.columnOf(above), p.values.indent(e.line)-p.values.indent(above.line)
			votes--
			if shift == deeper {
				votes += 2
			}
		}
		above = e
	}
	b.mirrors = new(votes > 0)
	return votes > 0
}

func (p *plan) columnOf(e *entry) int {
	return e.check.Pattern.Start - source.LineAround(p.File.Text, e.check.Pattern.Start).Start
}
