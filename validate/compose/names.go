package compose

import (
	"slices"
	"strings"

	"litscope/corpus/ir"
	"litscope/filecheck/ere"
	"litscope/internal/source"
)

// Names are the captures that hold at one place in a check file, as checks are written from there on.
type Names struct {
	// Treat, if set, decides on each value that a line defines or that no capture holds. By default all are captured.
	Treat func(line string, value Value) Treatment
	// Hints give values, such as "%arg0", a better name than the output does.
	Hints map[string]string

	style   *Style
	output  *Output
	nearby  map[string]bool // the names in the file's checks around the place
	taken   map[string]bool
	numbers map[string]int       // the last that each stem was given
	bound   map[string][]binding // by value; an inner one hides those before it
	holders map[string]string    // the value that each name holds
	inner   []binding            // those that Leave may end, outermost first
}

// A Treatment is what to write for a value.
type Treatment uint8

// The treatments.
const (
	Capture  Treatment = iota // %[[SUM:.*]]
	Wildcard                  // %{{.*}}
	Verbatim                  // %sum
)

type binding struct {
	value, name string
	use         string // such as %[[SUM]]
	depth       int    // the indentation of the lines that can see it
	early       bool   // it was captured at a use, and its definition is still to come
}

// Names starts with no captures at an offset of the file, for checks of an output.
func (s *Style) Names(offset int, output *Output) *Names {
	stretch, _ := slices.BinarySearch(s.labels, offset+1)
	return &Names{
		style: s, output: output, nearby: s.names[stretch], taken: map[string]bool{}, numbers: map[string]int{},
		bound: map[string][]binding{}, holders: map[string]string{},
	}
}

// Reserve keeps a name from being given to a value.
func (n *Names) Reserve(name string) { n.taken[name] = true }

func (n *Names) isTaken(name string) bool {
	return n.taken[name] || n.nearby[name] || n.style.shared[name]
}

// Bind says that a capture holds a span of a line of the output. That may be all of a value's name, or some
// of it, as with %arg[[N:.*]]. A numeric variable's name starts with "#". Call it in the order of the matches.
func (n *Names) Bind(name, line string, held source.Span) {
	if value, held := n.holders[name]; held {
		n.release(name, value)
	}
	n.Reserve(strings.TrimPrefix(name, "#"))
	for _, value := range n.output.Values(line) {
		if value.Span.Start <= held.Start && held.End <= value.Span.End && held.Len() > 0 {
			lead := value.Name[:len(value.Name)-(value.Span.End-held.Start)]
			n.bind(binding{value: value.Name, name: name, use: lead + "[[" + name + "]]" + line[held.End:value.Span.End]})
		}
	}
}

func (n *Names) bind(b binding) {
	n.bound[b.value], n.holders[b.name] = append(n.bound[b.value], b), b.value
	if b.depth > 0 {
		n.inner = append(n.inner, b)
	}
}

func (n *Names) release(name, value string) {
	n.bound[value] = slices.DeleteFunc(n.bound[value], func(b binding) bool { return b.name == name })
	delete(n.holders, name)
}

// Use returns the pattern for a value that a capture holds, such as "%[[SUM]]" for "%0".
func (n *Names) Use(value string) (pattern string, held bool) {
	bindings := n.bound[value]
	if len(bindings) == 0 || bindings[len(bindings)-1].use == "" {
		return "", false
	}
	return bindings[len(bindings)-1].use, true
}

// Leave ends the captures of the MLIR regions that a line lies outside of, by its indentation.
// It is for a caller that writes a pattern for each line in turn.
func (n *Names) Leave(line string) {
	depth := depthOf(line)
	for len(n.inner) > 0 && n.inner[len(n.inner)-1].depth > depth {
		last := n.inner[len(n.inner)-1]
		n.release(last.name, last.value)
		n.inner = n.inner[:len(n.inner)-1]
	}
}

// depthOf counts a block's label with its ops, which stand further in.
func depthOf(line string) int {
	indent := len(indentOf(line))
	if strings.HasPrefix(line[indent:], "^") {
		return indent + 2
	}
	return indent
}

// NextFunction forgets the values of a function and frees their names, as a -LABEL may.
func (n *Names) NextFunction() {
	for value, bindings := range n.bound {
		if (Value{Name: value}).Global() {
			continue
		}
		for _, b := range bindings {
			delete(n.holders, b.name)
		}
		delete(n.bound, value)
	}
	for name := range n.taken {
		if _, held := n.holders[name]; !held && name[0] != '$' {
			delete(n.taken, name)
		}
	}
	n.inner = nil
	clear(n.numbers)
}

// NextModule forgets all values, as at a "// -----" in the output. Names that the file lacks are free again.
func (n *Names) NextModule() {
	clear(n.bound)
	clear(n.holders)
	clear(n.taken)
	n.NextFunction()
}

// Pattern returns a pattern for a whole line of the output, and binds the values that it captures.
func (n *Names) Pattern(line string) string { return n.Piece(line, source.Span{End: len(line)}) }

// Piece is Pattern for a span of a line. It takes care that no capture runs on into the rest.
func (n *Names) Piece(line string, span source.Span) string {
	span.Start += len(indentOf(line[span.Start:span.End]))
	span.End = max(span.Start, len(strings.TrimRight(line[:span.End], " \t\r\n")))
	values := n.output.Values(line)
	// With every value and the end of the line in the pattern, each capture has only one place.
	whole := strings.TrimSpace(line[span.End:]) == "" && (len(values) == 0 || values[0].Span.Start >= span.Start)
	values = slices.DeleteFunc(values, func(v Value) bool { return v.Span.Start < span.Start || v.Span.End > span.End })
	var pieces []string
	done := span.Start
	for i, value := range values {
		next := span.End
		if i+1 < len(values) {
			next = values[i+1].Span.Start + 1
		}
		following := line[value.Span.End:next]
		exact := !whole && (following == "" || strings.Count(line[value.Span.End:], following) > 1)
		pieces = append(pieces, Escape(line[done:value.Span.Start]), n.Value(line, value, exact))
		done = value.Span.End
	}
	return Join(append(pieces, Escape(line[done:span.End]))...)
}

// Value returns the pattern for one value of a line: a use, or else what Treat asks for.
// With exact, its regex can match nothing but a name, for a place where ".*" would run on.
func (n *Names) Value(line string, value Value, exact bool) string {
	bare := value.Span.Len() < len(value.Name)
	use, held := n.Use(value.Name)
	if held && n.isUse(value) && (!bare || use[0] == '%') {
		if bare {
			return use[1:]
		}
		return use
	}
	treatment := Capture
	if n.Treat != nil {
		treatment = n.Treat(line, value)
	}
	b := binding{value: value.Name, early: !value.Defines}
	if n.output.Language == ir.MLIR && !value.Global() {
		b.depth = depthOf(line)
		if !value.Result && strings.HasSuffix(line, "{") {
			b.depth++
		}
	}
	sigil, regex := n.form(value, exact)
	lead := sigil
	if bare {
		lead = ""
	}
	if treatment == Capture {
		b.name = n.Fresh(line, value)
		b.use = sigil + "[[" + b.name + "]]"
		n.bind(b)
		return lead + "[[" + b.name + ":" + regex + "]]"
	}
	if held { // an earlier value had this name, and later lines mean the new one
		n.bind(b)
	}
	if treatment == Wildcard {
		return lead + "{{" + regex + "}}"
	}
	return Escape(line[value.Span.Start:value.Span.End])
}

// isUse reports whether a mention is of the value that is bound by its name, and not of a new one.
func (n *Names) isUse(value Value) bool {
	bindings := n.bound[value.Name]
	last := &bindings[len(bindings)-1]
	if !value.Defines {
		return true
	}
	early := last.early
	last.early = false
	return early || n.output.Language != ir.MLIR && !value.Global() && n.output.blocks[value.Name]
}

// form returns what stands before a value's capture, and the capture's regex.
func (n *Names) form(value Value, exact bool) (sigil, regex string) {
	sigil, name := value.Name[:1], value.Name[1:]
	regex = n.style.Regex
	isBlock := n.output.blocks[value.Name]
	switch {
	case value.Global() && isNumber(name):
		return sigil, "[0-9]+"
	case name[0] == '"':
		regex = `"[^"]*"`
	case exact && regex[0] == '.', isBlock && value.Defines, !matchesAll(regex, name):
		regex = nameRegex(name)
	}
	if sigil == "%" && n.style.SigilInside && !isBlock {
		return "", sigil + regex
	}
	return sigil, regex
}

func nameRegex(name string) string {
	if strings.ContainsAny(name, "$.-") {
		return "[-a-zA-Z0-9_.$]+"
	}
	return "[a-zA-Z0-9_]+"
}

func matchesAll(regex, text string) bool {
	if regex[0] == '.' {
		return true
	}
	parsed, err := ere.Parse([]byte(regex), false)
	if err != nil {
		return false
	}
	var pattern ere.Pattern
	pattern.Regexp(parsed)
	match, found, _ := pattern.Find(&ere.Text{Bytes: []byte(text)}, source.Span{End: len(text)})
	return found && match.Len() == len(text)
}

// Forget ends the captures of a value, whose name now stands for another.
func (n *Names) Forget(value string) { delete(n.bound, value) }
