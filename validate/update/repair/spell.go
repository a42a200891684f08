package repair

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"litscope/corpus/ir"
	"litscope/filecheck/ere"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
	"litscope/validate/compose"
)

// A spelling is a pattern being written from an entry's segments.
type spelling struct {
	*writer
	entry    *entry
	pieces   []string
	keptUpTo int             // the end, in the check file, of the last piece if it was kept
	captures []align.Capture // what each definition is meant to take
}

// spell returns the pattern of a drafted entry.
func (w *writer) spell(e *entry) (pattern string, captures []align.Capture) {
	s := spelling{writer: w, entry: e, pieces: []string{e.before}}
	e.flaw = ""
	for i := range e.segments {
		if e.segments[i].kept != nil {
			s.keep(e.segments[i].kept)
		} else {
			s.respell(&e.segments[i])
		}
	}
	pattern = s.join(append(s.pieces, e.after))
	if !w.File.Options.StrictWhitespace || !w.File.Options.MatchFullLines {
		pattern = strings.Trim(pattern, " \t")
	}
	return pattern, s.captures
}

func (s *spelling) join(pieces []string) string {
	if s.isLiteral() {
		return strings.Join(pieces, "")
	}
	return compose.Join(pieces...)
}

func (s *spelling) isLiteral() bool { return s.entry.check != nil && s.entry.check.Literal }

func (s *spelling) literal(span source.Span) {
	text := string(span.In(s.Output.Text))
	if s.isLiteral() {
		s.pieces = append(s.pieces, text)
		return
	}
	done := 0
	for _, match := range local().FindAllStringSubmatchIndex(text, -1) {
		regex := "{{.*}}"
		if match[2] < 0 {
			match, regex = match[2:], "0x{{[0-9a-f]+}}"
		}
		s.pieces, done = append(s.pieces, compose.Escape(text[done:match[2]]), regex), match[3]
	}
	s.pieces = append(s.pieces, compose.Escape(text[done:]))
}

// local finds what another machine or run would print otherwise: the folder of an absolute path, and an address on the heap.
var local = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[ "'(=])((?:/|[A-Z]:\\)(?:[\w.@+-]+[/\\]+){2,})|\b(0x[57][0-9a-f]{11})\b`)
})

func (s *spelling) keep(piece *align.Piece) {
	text, part := string(piece.Pattern.In(s.File.Text)), piece.Part
	isLast := piece.Output.End == s.entry.match.End && s.entry.after != ""
	if isLast && part.Kind != syntax.Text && bytes.HasSuffix(part.Body.In(s.File.Text), []byte(".*")) { // it would take what the anchor is to forbid
		regex := cmp.Or(narrow(s.Output.Text, piece.Output), ".*")
		text = string(s.File.Text[part.Span.Start:part.Body.Start]) + regex + string(s.File.Text[part.Body.End:part.Span.End])
	}
	if part.Defines() {
		name := string(part.Name.In(s.File.Text))
		if piece.Differs && s.entry.check.Fate == align.Differs {
			text = "[[" + name + ":" + generalise(string(piece.Output.In(s.Output.Text))) + "]]"
		}
		s.capture(align.Capture{Name: name, Numeric: strings.HasPrefix(text, "[[#"), Span: piece.Output})
	}
	last := len(s.pieces) - 1
	if s.keptUpTo == piece.Pattern.Start { // what stood together needs no care
		s.pieces[last] += text
	} else {
		s.pieces = append(s.pieces, text)
	}
	s.keptUpTo = piece.Pattern.End
}

func (s *spelling) capture(capture align.Capture) {
	s.captures = append(s.captures, capture)
	s.hold(s.entry, capture)
}

// respell writes a segment's output, with its values as the old text and the block would have them.
func (s *spelling) respell(seg *segment) {
	s.keptUpTo = 0
	if s.renumber(seg) || s.keepRegex(seg) || s.redefine(seg) {
		return
	}
	done := seg.output.Start
	for _, m := range s.values.within(seg.output) {
		text, at := s.value(seg, m)
		if text != "" && at.Start >= done {
			s.noteLiterals(seg, source.Span{Start: done, End: at.Start})
			s.literal(source.Span{Start: done, End: at.Start})
			s.pieces, done = append(s.pieces, text), at.End
		}
	}
	s.noteLiterals(seg, source.Span{Start: done, End: seg.output.End})
	s.literal(source.Span{Start: done, End: seg.output.End})
}

// value returns the pattern for a mention and the output that it stands for, or "" to have it as it is printed.
func (s *spelling) value(seg *segment, m mention) (string, source.Span) {
	e, id := s.entry, s.values.idOf(m)
	wasUse, wasRegex := s.hadUse(seg, m), seg.had(syntax.Regex) != nil
	wanted, isWanted := e.wanted[id]
	use, at, isHeld := s.use(e, m)
	switch {
	case s.isLiteral():
		return "", m.at
	case e.kind == syntax.Label:
		if m.isWord() || !m.Global() && !isNumbered(m) {
			return "", m.at
		}
		return s.named(m, compose.Wildcard), m.at
	case isWanted && wanted.at == m.at:
		return s.define(m, wanted), m.at
	case m.isWord() && isHeld && s.held[id].mention.line != m.line && contains(seg.output, at) && (wasUse || e.meansValue(m)):
		return use, at
	case m.isWord():
		return "", m.at
	case !wasUse && s.hadPrintedName(seg) && (!isHeld || m.Defines || e.block.habits.verbatim):
		return "", m.at
	case isHeld && (!m.Defines || s.held[id].block == e.block && m.Name[0] != '^' || wasUse):
		return use, at
	case e.check == nil && e.kind == syntax.Same && m.Defines:
		return s.named(m, compose.Wildcard), m.at
	case !wasRegex && !wasUse && (e.block.habits.verbatim || s.values.reader.Language == ir.LLVM && !isNumbered(m)):
		return "", m.at
	case !m.Defines && !wasRegex && (wasUse && !m.Global() || !isNumbered(m) && !m.Global()):
		return "", m.at // better the printed name than a wildcard where the value matters
	case wasUse:
		return s.define(m, request{name: s.adoptName(e, seg)}), m.at
	}
	return s.named(m, compose.Wildcard), m.at
}

// meansValue reports whether a word in new text stands for a captured value, and does not just look like it.
func (e *entry) meansValue(m mention) bool {
	if e.check != nil {
		return e.dropsUseOf(m)
	}
	if isDigit(m.Name[0]) { // after a "$" too, it may be a constant
		return e.derivesFrom(m)
	}
	return !m.Defines
}

// isNumbered reports whether a value's name is one that the printer made up, and may change.
func isNumbered(m mention) bool {
	return strings.Trim(m.Name[1:], "0123456789") == "" || strings.HasPrefix(m.Name, "%cst") || strings.HasPrefix(m.Name, "^bb")
}

func (s *spelling) named(m mention, treatment compose.Treatment) string {
	names := s.entry.block.names
	names.Treat = func(string, compose.Value) compose.Treatment { return treatment }
	names.Forget(m.Name)
	return names.Value(string(s.Output.Line(m.line)), m.Value, s.entry.check == nil && s.entry.kind == syntax.Same)
}

// define captures a value, under the same name if the entry has been spelt before.
func (s *spelling) define(m mention, wanted request) string {
	text, known := s.definitions[m.at]
	switch {
	case known:
	case m.isNumber() && wanted.numeric:
		text = "[[#" + s.entry.block.names.Fresh("", compose.Value{Name: "%id"}) + ":]]"
	case m.isNumber():
		text = "[[" + s.entry.block.names.Fresh("", compose.Value{Name: "%id"}) + ":" + wanted.regex + "]]"
	case m.isWord():
		text = "[[" + s.entry.block.names.Fresh("", compose.Value{Name: "%reg"}) + ":" + wanted.regex + "]]"
	default:
		text = s.named(m, compose.Capture)
	}
	lead, rest, _ := strings.Cut(text, "[[")
	name, regex, _ := strings.Cut(rest, ":")
	if wanted.name != "" {
		name = wanted.name
	}
	s.definitions[m.at] = lead + "[[" + name + ":" + regex
	name, isNumeric := strings.CutPrefix(name, "#")
	s.capture(align.Capture{Name: name, Numeric: isNumeric, Span: source.Span{Start: m.at.Start + len(lead), End: m.at.End}})
	return s.definitions[m.at]
}

// renumber keeps an expression such as [[@LINE+2]] or [[#N+1]] whose number is now another, by changing what it adds.
func (s *spelling) renumber(seg *segment) bool {
	if len(seg.replaces) != 1 || seg.had(syntax.Numeric) == nil {
		return false
	}
	piece := seg.replaces[0]
	was, wasErr := strconv.Atoi(string(piece.Expected))
	now, nowErr := strconv.Atoi(string(seg.output.In(s.Output.Text)))
	terms := piece.Part.Terms
	hasOffset := len(terms) == 3 && terms[1].Kind == syntax.Number && (terms[2].Kind == syntax.Add || terms[2].Kind == syntax.Sub)
	if wasErr != nil || nowErr != nil || !hasOffset && (len(terms) != 1 || terms[0].Kind != syntax.Line) {
		return false
	}
	offset := 0
	if hasOffset {
		offset = int(terms[1].Value(s.File.Text).Int64())
	}
	if hasOffset && terms[2].Kind == syntax.Sub {
		offset = -offset
	}
	added := strings.TrimPrefix(fmt.Sprintf("%+d", offset+now-was), "+0")
	s.pieces = append(s.pieces, string(s.File.Text[piece.Pattern.Start:terms[0].Span.End])+added+"]]")
	return true
}

// redefine makes the first use of a variable whose definition is gone its definition, unless another capture has the text.
func (s *spelling) redefine(seg *segment) bool {
	use := seg.had(syntax.Use)
	if !s.values.isText() || use == nil || len(seg.replaces) != 1 || seg.replaces[0].Expected != nil {
		return false
	}
	name, regex := string(use.Name.In(s.File.Text)), s.regexOf(use)
	isHeld := slices.ContainsFunc(s.values.within(seg.output), func(m mention) bool {
		_, _, held := s.use(s.entry, m)
		return held && s.held[s.values.idOf(m)].Span != seg.output || len(s.holders[s.values.idOf(m)]) > 0
	})
	if isHeld || regex == "" || !accepts(regex, string(seg.output.In(s.Output.Text))) {
		return false
	}
	s.pieces = append(s.pieces, "[["+name+":"+regex+"]]")
	s.capture(align.Capture{Name: name, Span: seg.output})
	return true
}

// keepRegex lets a regex for a numbered name, such as a register's, stay one.
func (s *spelling) keepRegex(seg *segment) bool {
	part, text := seg.had(syntax.Regex), string(seg.output.In(s.Output.Text))
	if part == nil || len(seg.replaces) != 1 || !bytes.Contains(part.Body.In(s.File.Text), []byte("0-9")) || !strings.ContainsAny(text, "0123456789") {
		return false
	}
	s.pieces = append(s.pieces, "{{"+generalise(text)+"}}")
	return true
}

// generalise returns a regex for a name and others like it.
func generalise(name string) string {
	stem := strings.TrimRight(name, "0123456789")
	sigil := name[:len(name)-len(strings.TrimLeft(name, "%@#!"))]
	isPlain := !strings.ContainsFunc(stem[min(len(sigil), len(stem)):], func(r rune) bool { return r > 'z' || !align.IsWordByte(byte(r)) })
	switch {
	case stem != name && isPlain && len(stem) <= len(sigil)+3 && (sigil == "" || stem == sigil):
		return stem + "[0-9]+"
	case isPlain:
		return sigil + "[a-zA-Z0-9_]+"
	}
	return sigil + "[-a-zA-Z0-9_.$]+"
}

func accepts(regex, text string) bool {
	parsed, err := ere.Parse([]byte(regex), false)
	return err == nil && slices.Contains(new(ere.Walker).Ends(parsed, []byte(text), 0, false), len(text))
}

// narrow returns a regex that takes a span of a line and cannot run on past it, or "" if it knows none.
func narrow(text []byte, span source.Span) string {
	taken := string(span.In(text))
	regex := generalise(taken)
	if strings.HasSuffix(regex, "[0-9]+") {
		regex = taken[:len(taken)-len(strings.TrimLeft(taken, "%@#!"))] + "[a-zA-Z0-9_]+"
	}
	if accepts(regex, taken) {
		return regex
	}
	if span.End == len(text) || strings.IndexByte(taken+"[]^\\\n", text[span.End]) >= 0 {
		return ""
	}
	return "[^" + string(text[span.End]) + "]*"
}
