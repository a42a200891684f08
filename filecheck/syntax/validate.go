package syntax

import (
	"cmp"

	"litscope/internal/source"
)

// A variable is what the first mention of a name fixes for the whole file.
type variable struct {
	format Format // without a verb for a string
	line   int    // of the first mention, if that defines it
}

// A validator finds the faults that depend on regexes or on other directives.
type validator struct {
	*File
	text     []byte
	faults   *[]Diagnostic
	squeeze  bool
	pattern  Pattern
	tooLate  map[string]bool // the strings that the pattern defines after its ninth group
	anchored bool            // a directive that -NEXT can follow has been seen
	// Names of strings matter only beside numbers, which most files lack, so they are kept cheaply until then.
	strings [][]byte
}

// in sets the text that the next directives come from.
func (v *validator) in(text []byte, faults *[]Diagnostic, squeeze bool) {
	v.text, v.faults, v.squeeze = text, faults, squeeze
}

func (v *validator) fail(at source.Span, message string) {
	*v.faults = append(*v.faults, Diagnostic{at, message, Terse})
}

func (v *validator) failNumber(at source.Span, message string) {
	*v.faults = append(*v.faults, Diagnostic{at, message, Spaced})
}

func (v *validator) quote(s source.Span) string {
	return "'" + string(AppendCanonical(nil, s.In(v.text), !v.squeeze)) + "'"
}

func (v *validator) directive(d *Directive, prefix string) {
	head, fault := span(d.Prefix.Start, d.Suffix.End), span(d.Suffix.End, wordEnd(v.text, d.Suffix.End))
	switch {
	case d.Kind == Misspelt:
		v.fail(head, "misspelled directive "+v.quote(head))
	case d.Kind == BadNot:
		v.fail(fault, "unsupported -NOT combo on prefix '"+prefix+"'")
	case d.Kind == BadCount:
		v.fail(fault, "invalid count in -COUNT specification on prefix '"+prefix+"'")
	case d.Kind != Empty && d.Pattern.Len() == 0:
		v.fail(d.Pattern, "found empty check string with prefix '"+prefix+":'")
	case d.Kind == Empty && d.Pattern.Len() > 0:
		v.fail(d.Pattern, "found non-empty check string for empty check with prefix '"+prefix+":'")
	default:
		if v.parts(d) && d.Kind == Label {
			v.fail(head, "found '"+prefix+"-LABEL:' with variable definition or use")
		}
	}
	if !v.anchored && (d.Kind == Next || d.Kind == Same || d.Kind == Empty) {
		v.fail(head, "found '"+prefix+"-"+d.Kind.Suffix()+"' without previous '"+prefix+": line")
	}
	v.anchored = v.anchored || d.Kind != Not && d.Kind != DAG
}

// parts checks a pattern and reports whether it holds what a -LABEL may not.
func (v *validator) parts(d *Directive) (hasVariable bool) {
	v.pattern.Parse(v.text, d)
	syntax := v.pattern.Diagnostics
	groups := 0
	clear(v.tooLate)
	for i := range v.pattern.Parts {
		part := &v.pattern.Parts[i]
		switch part.Kind {
		case Text:
			continue
		case Invalid:
			v.useNumbers(part, d.Line) // those before the fault
			*v.faults, syntax = append(*v.faults, syntax[0]), syntax[1:]
		case Definition:
			if groups >= 9 {
				v.tooLate[string(part.Name.In(v.text))] = true
			}
		case Use:
			if groups > 9 && v.tooLate[string(part.Name.In(v.text))] {
				v.fail(part.Name, "Can't back-reference more than 9 variables")
			}
		}
		v.declare(part, d.Line)
		hasVariable = hasVariable || part.Kind == Use || part.Kind == Definition || len(part.Terms) > 0
		groups += v.groups(part)
	}
	return hasVariable
}

// groups checks the regex of a part and counts the groups that the part adds.
func (v *validator) groups(part *Part) (count int) {
	if part.Defines() || part.Grouped {
		count++
	}
	src := part.Body.In(v.text)
	switch {
	case part.Kind == Numeric && len(part.Terms) == 0:
		src = []byte(part.Format.Regex())
	case part.Kind != Regex && (part.Kind != Definition || len(src) == 0):
		return count
	}
	re, err := v.Regexp(src, v.squeeze)
	if err != nil {
		v.fail(part.Body, "invalid regex: "+err.Error())
		return count
	}
	return count + re.Groups()
}

// declare records the variables of a part. Flags are on line 0.
func (v *validator) declare(part *Part, line int) {
	name := part.Name.In(v.text)
	switch part.Kind {
	case Definition:
		if len(v.variables) == 0 {
			v.strings = append(v.strings, name)
		} else if known, found := v.variables[string(name)]; !found {
			v.variables[string(name)] = variable{}
		} else if known.format.Verb != 0 {
			v.fail(part.Name, "numeric variable with name '"+string(name)+"' already exists")
		}
	case Numeric:
		v.useNumbers(part, line)
		format, conflicts := v.resolve(v.text, part)
		for i, c := range conflicts {
			if c.report(v); i+1 < len(conflicts) {
				(*v.faults)[len(*v.faults)-1].Manner = Joined
			}
		}
		if conflicts == nil && part.Defines() {
			v.defineNumber(part, variable{format, line})
		}
	}
}

func (v *validator) lookUp(name []byte) (variable, bool) {
	for _, s := range v.strings {
		v.variables[string(s)] = variable{}
	}
	v.strings = nil
	known, found := v.variables[string(name)]
	return known, found
}

func (v *validator) useNumbers(part *Part, line int) {
	for _, term := range part.Terms {
		if term.Kind != Variable {
			continue
		}
		name := term.Span.In(v.text)
		if known, found := v.lookUp(name); !found {
			v.variables[string(name)] = variable{format: Format{Verb: 'u'}}
		} else if line > 0 && known.line == line {
			v.failNumber(term.Span, "numeric variable '"+string(name)+"' defined earlier in the same CHECK directive")
		}
	}
}

func (v *validator) defineNumber(part *Part, defined variable) {
	name := part.Name.In(v.text)
	switch known, found := v.lookUp(name); {
	case !found:
		v.variables[string(name)] = defined
	case known.format.Verb == 0:
		v.failNumber(part.Name, "string variable with name '"+string(name)+"' already exists")
	case known.format != defined.format:
		colon := find(v.text, part.Body, ':')
		v.failNumber(span(colon, colon+1), "format different from previous variable definition")
	}
}

// Format returns the format of a Numeric part that was found in text: its own, or that of its variables.
func (f *File) Format(text []byte, part *Part) Format {
	format, _ := f.resolve(text, part)
	return format
}

type operand struct {
	format Format
	span   source.Span
	faulty bool // it holds a conflict
}

// A conflict is an operator whose operands have different formats.
type conflict struct {
	at          source.Span
	left, right operand
}

func (c *conflict) report(v *validator) {
	describe := func(o operand) string { return v.quote(o.span) + " (%" + string(o.format.Verb) + ")" }
	v.failNumber(c.at, "implicit format conflict between "+describe(c.left)+" and "+describe(c.right)+", need an explicit format specifier")
}

func (f *File) resolve(text []byte, part *Part) (_ Format, conflicts []conflict) {
	if part.Format.Verb != 0 {
		return part.Format, nil
	}
	stack := make([]operand, 0, 8)
	for _, term := range part.Terms {
		top := operand{span: term.Span}
		switch term.Kind {
		case Number:
		case Line, Variable:
			if top.format = f.variables[string(term.Span.In(text))].format; top.format.Verb == 0 {
				top.format.Verb = 'u'
			}
		default:
			left, right := stack[len(stack)-2], stack[len(stack)-1]
			stack = stack[:len(stack)-2]
			top.format, top.faulty = cmp.Or(left.format, right.format), left.faulty || right.faulty
			if !top.faulty && right.format.Verb != 0 && right.format != top.format {
				top.faulty, conflicts = true, append(conflicts, conflict{term.Span, left, right})
			}
		}
		stack = append(stack, top)
	}
	if len(stack) > 0 && stack[0].format.Verb != 0 {
		return stack[0].format, conflicts
	}
	return Format{Verb: 'u', Precision: part.Format.Precision}, nil
}
