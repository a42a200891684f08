package add

import (
	"regexp"
	"slices"
	"strings"

	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/compose"
)

// A piece is checks that stay together. Calls whose outputs agree on it can share it.
type piece struct {
	key    pieceKey
	checks []compose.Check
}

type pieceKey struct {
	offset int // in the check file
	part   part
	name   string // of the function
	count  int    // how many such came before it
}

// A part is what a piece checks.
type part uint8

const (
	outside part = iota // the lines between functions
	functionLabel
	functionBody
)

// A writer turns the wanted stretches of one output into checks.
type writer struct {
	*reading
	manner
	style *compose.Style
	scrub func(pattern string) string

	names   *compose.Names
	written []piece
	last    int            // the output line of the last check, or -2
	aliases map[string]int // the line of each that the chunk at hand defines
	counts  map[pieceKey]int
}

func (w *writer) pieces(place placement) []piece {
	w.names, w.last, w.counts = w.style.Names(w.scope.End, w.output), -2, map[pieceKey]int{}
	for _, chunk := range w.chunks() {
		w.readAliases(chunk)
		needed := w.neededAliases(chunk)
		for i, s := range chunk {
			own, preceding := w.offsets(chunk, i, place)
			switch {
			case s.name != "" && s.wanted:
				w.function(s, own)
			case s.name == "":
				w.between(s, preceding, needed)
			}
		}
	}
	return w.written
}

func (w *writer) chunks() (chunks [][]stretch) {
	for i, s := range w.stretches {
		if i == 0 || w.stretches[i-1].chunk != s.chunk {
			chunks = append(chunks, nil)
		}
		chunks[len(chunks)-1] = append(chunks[len(chunks)-1], s)
	}
	return chunks
}

// offsets returns where a stretch's checks would best stand. One that the input lacks goes with the next function, or last.
func (w *writer) offsets(chunk []stretch, i int, place placement) (own, preceding int) {
	for j, s := range chunk[i:] {
		if s.from == nil {
			continue
		}
		own, preceding = s.from.offsetFor(place)
		if j > 0 {
			return preceding, preceding
		}
		return own, preceding
	}
	end := chunk[i].within.End
	for end > chunk[i].within.Start && strings.TrimSpace(string(w.input.Text[lineStart(w.input.Text, end-1):end])) == "" {
		end = lineStart(w.input.Text, end-1)
	}
	return end, end
}

// put adds a piece at an offset, or as near to it as keeps the checks in the order of the output.
func (w *writer) put(what part, s stretch, offset int, checks []compose.Check) {
	if len(checks) == 0 {
		return
	}
	next := w.firstMatch(s.Start)
	for _, m := range w.matches[next:] {
		offset = min(offset, m.check.Start)
	}
	for _, m := range w.matches[:next] {
		offset = max(offset, m.check.End)
	}
	if len(w.written) > 0 {
		offset = max(offset, w.written[len(w.written)-1].key.offset)
	}
	first := pieceKey{offset: offset, part: what, name: s.name}
	w.written = append(w.written, piece{pieceKey{offset, what, s.name, w.counts[first]}, checks})
	w.counts[first]++
}

func (w *writer) isAlias(line string) bool {
	return w.output.Language == ir.MLIR && line != "" && (line[0] == '#' || line[0] == '!') && strings.Contains(line, " = ")
}

// readAliases starts a chunk. The aliases that the file's checks capture stay uses of those captures.
func (w *writer) readAliases(chunk []stretch) {
	w.aliases = map[string]int{}
	lines := source.Span{Start: chunk[0].Start, End: chunk[len(chunk)-1].End}
	for line := lines.Start; line < lines.End; line++ {
		if w.isAlias(w.lines[line]) {
			name, _, _ := strings.Cut(w.lines[line], " ")
			w.aliases[name] = line
		}
	}
	w.names.NextModule()
	for _, capture := range w.captures {
		held := w.original(capture.Matched)
		line := w.lineAt(held.Start)
		if lines.Holds(line) && w.isAlias(w.lines[line]) && (capture.Name[0] == '$' || !w.style.Scoped) {
			start := w.index.Span(line + 1).Start
			w.names.Bind(capture.Name, w.lines[line], source.Span{Start: held.Start - start, End: held.End - start})
		}
	}
}

// neededAliases returns the lines that define the aliases of the wanted functions, and are not checked yet.
func (w *writer) neededAliases(chunk []stretch) map[int]bool {
	needed := map[int]bool{}
	var visit func(line int)
	visit = func(line int) {
		for _, value := range w.output.Values(w.lines[line]) {
			at, isAlias := w.aliases[value.Name]
			if isAlias && !needed[at] && !w.isChecked(source.Span{Start: at, End: at + 1}) {
				needed[at] = true
				visit(at)
			}
		}
	}
	for _, s := range chunk {
		for line := s.Start; line < s.End && s.wanted && len(w.aliases) > 0; line++ {
			if !w.ignored[line] && !w.isAlias(w.lines[line]) {
				visit(line)
			}
		}
	}
	return needed
}

// between writes the lines outside functions: all if they are wanted, or else the aliases that are needed.
func (w *writer) between(s stretch, offset int, needed map[int]bool) {
	var checks []compose.Check
	for line := s.Start; line < s.End; line++ {
		text := w.lines[line]
		switch {
		case w.isAlias(text) && !needed[line], !w.isAlias(text) && !s.wanted:
		case w.isAlias(text) && !w.exact:
			checks = append(checks, compose.Check{Kind: syntax.DAG, Pattern: w.scrub(w.names.Pattern(text))})
		case w.output.Language == ir.LLVM && strings.HasPrefix(text, "!") && !w.isBound(text):
		default:
			checks = w.appendLine(checks, line, w.indentOf(s))
		}
	}
	w.put(outside, s, offset, checks)
}

func (w *writer) isBound(definition string) bool {
	name, _, _ := strings.Cut(definition, " ")
	_, bound := w.names.Use(name)
	return bound
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// indentOf returns the indentation of a stretch's first op.
func (w *writer) indentOf(s stretch) int {
	for line := s.Start; line < s.End; line++ {
		if !w.ignored[line] && w.lines[line] != "" && !w.isAlias(w.lines[line]) {
			return indent(w.lines[line])
		}
	}
	return 0
}

// appendLine adds the check of one line: a -NEXT if the line above has one. Margin is the indentation not to show.
func (w *writer) appendLine(checks []compose.Check, line, margin int) []compose.Check {
	text, follows := w.lines[line], w.last == line-1 && !w.loose
	if text == "" && follows && w.output.Language == ir.None && w.precedesText(line) {
		w.last = line
		return append(checks, compose.Check{Kind: syntax.Empty})
	}
	if w.ignored[line] || text == "" || !follows && strings.TrimSpace(text) == "}" {
		return checks
	}
	w.names.Leave(text)
	check := compose.Check{Pattern: w.scrub(w.names.Piece(text, source.Span{End: w.commentStart(text)})), Indent: max(indent(text)-margin, 0)}
	if follows {
		check.Kind = syntax.Next
	}
	w.last = line
	return append(checks, check)
}

// precedesText reports whether a line is truly empty, and one to check follows it.
func (w *writer) precedesText(line int) bool {
	return w.index.Span(line+1).Len() == 0 && line+1 < len(w.lines) && w.lines[line+1] != "" && w.lines[line+1] != "// -----" && !w.ignored[line+1]
}

// commentStart returns where the printer's note on a block's predecessors starts, or else the line's end.
func (w *writer) commentStart(line string) int {
	marker := ""
	switch {
	case w.options.MatchFullLines:
	case w.output.Language == ir.MLIR && strings.HasPrefix(strings.TrimSpace(line), "^"):
		marker = " // "
	case w.output.Language == ir.LLVM && line[0] != ' ':
		marker = "  ; "
	}
	at := strings.LastIndex(line, marker)
	if at < 0 {
		return len(line)
	}
	return at
}

func (w *writer) function(s stretch, offset int) {
	w.names.NextFunction()
	signature := w.lines[s.Start]
	values := w.output.Values(signature)
	w.hintAtParameters(s.from, values)
	margin := indent(signature)
	if w.style.Alignment == compose.AlignPrefixes { // the patterns don't line up, so only what is nested shows it
		margin += 2
	}
	var body []compose.Check
	end := w.labelEnd(signature, s.name, values)
	if end == 0 {
		w.last = -2
		body = w.appendLine(nil, s.Start, margin)
	} else {
		w.put(functionLabel, s, offset, []compose.Check{{Kind: syntax.Label, Pattern: w.scrub(compose.Escape(strings.TrimSpace(signature[:end])))}})
		body, w.last = w.restOf(signature, end, values), s.Start
	}
	for line := s.Start + 1; line < s.End; line++ {
		body = w.appendLine(body, line, margin)
	}
	w.put(functionBody, s, offset, body)
	w.names.Hints = nil
}

// hintAtParameters names arguments as the author did, since MLIR prints them as numbers.
func (w *writer) hintAtParameters(from *Function, values []compose.Value) {
	parameters := slices.DeleteFunc(slices.Clone(values), func(v compose.Value) bool { return v.Global() })
	if from == nil || len(from.parameters) != len(parameters) || w.output.Language != ir.MLIR {
		return
	}
	w.names.Hints = map[string]string{}
	for i, parameter := range parameters {
		if strings.Trim(from.parameters[i], "0123456789") != "" {
			w.names.Hints[parameter.Name] = from.parameters[i]
		}
	}
}

// labelEnd returns how much of a signature is its label, which can hold no capture, or 0 if it can have none.
func (w *writer) labelEnd(signature, name string, values []compose.Value) int {
	end := len(signature)
	switch {
	case w.options.MatchFullLines && len(values) > 0, w.noLabels:
		return 0
	case w.options.MatchFullLines:
	case w.output.Language == ir.None:
		end = strings.IndexByte(signature, ':') + 1
	case len(values) > 0:
		end = values[0].Span.Start
		_, afterName, _ := strings.Cut(signature[:end], name+"(")
		end -= len(afterName)
	}
	if !strings.Contains(signature[:end], name) {
		return 0
	}
	return end
}

// restOf checks what follows the label: on one line, or if that is long, on one for each parameter.
func (w *writer) restOf(signature string, start int, values []compose.Value) (checks []compose.Check) {
	const longest = 64
	if len(values) == 0 {
		return nil
	}
	var ends []int
	for _, value := range values[1:] {
		comma := strings.LastIndex(signature[:value.Span.Start], ", ")
		if len(signature)-start > longest && value.Defines && comma > values[0].Span.Start {
			ends = append(ends, comma+1)
		}
	}
	for _, end := range append(slices.Compact(ends), len(signature)) {
		pattern := w.names.Piece(signature, source.Span{Start: start, End: end})
		checks, start = append(checks, compose.Check{Kind: syntax.Same, Pattern: w.scrub(pattern), Indent: 4}), end
	}
	return checks
}

// newScrubber returns a function that puts regexes for what differs between runs: paths,
// addresses, and positions in a test, which every new check moves.
func newScrubber(paths []string) func(string) string {
	folders := make([]string, len(paths))
	for i, path := range paths {
		folders[i] = regexp.QuoteMeta(path)
	}
	file := regexp.MustCompile(`(?:` + strings.Join(folders, "|") + `)[^\s:"']*[/\\]`)
	position := regexp.MustCompile(`(\{\{\.\*\}\}[\w.+-]+"?|<stdin>"?| offset ):\d+`)
	address := regexp.MustCompile(`\b0x[57][0-9a-f]{11}\b`)
	return func(pattern string) string {
		if len(paths) > 0 {
			pattern = file.ReplaceAllLiteralString(pattern, "{{.*}}")
		}
		return address.ReplaceAllLiteralString(position.ReplaceAllString(pattern, "${1}:{{[0-9]+}}"), "0x{{[0-9a-f]+}}")
	}
}
