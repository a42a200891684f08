package filecheck

import (
	"errors"
	"math/big"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

type variable struct {
	name    string
	set     bool
	scope   int // in which it was set
	text    []byte
	number  *big.Int // nil for a string
	capture *Capture // only where every step is kept

	definedIn, group int // the last pattern that defines it as a string, for a use later in that pattern
	usedIn           int // the last pattern that holds its value
}

func (s *searcher) variable(name source.Span) *variable {
	v := s.variables[string(name.In(s.text))]
	if v == nil {
		v = &variable{name: string(name.In(s.text))}
		s.variables[v.name] = v
	}
	return v
}

func (s *searcher) hasValue(v *variable) bool {
	return v.set && (v.name[0] == '$' || v.scope == s.scope)
}

// valued returns the numeric variable of that name, or nil if it has no value.
func (s *searcher) valued(name source.Span) *variable {
	if v := s.variable(name); s.hasValue(v) && v.number != nil {
		return v
	}
	return nil
}

func (s *searcher) undefined(name source.Span) syntax.Diagnostic {
	return syntax.Diagnostic{Span: name, Message: "undefined variable: " + string(name.In(s.text))}
}

func (s *searcher) noteUse(name source.Span, v *variable) {
	use := Use{Place: name}
	if v != nil {
		use.From, v.usedIn = v.capture, s.serial
	}
	if s.keepAll {
		s.uses = append(s.uses, use)
	}
}

var errLongNumber = errors.New("it matched a number of more than 100,000 digits; capture that as text")

func (s *searcher) assign(d definition, matched source.Span) {
	v := d.variable
	v.set, v.scope, v.text = true, s.scope, matched.In(s.input.Bytes)
	if d.part.Kind == syntax.Numeric && len(v.text) > syntax.MaxDigits {
		s.err = &CostError{s.step.Origin, errLongNumber}
	} else if d.part.Kind == syntax.Numeric {
		v.number = s.file.Format(s.text, d.part).Read(v.text)
	}
}

// define sets the variables of the -D flags. It returns the faults of their values.
func (s *searcher) define() (faults []syntax.Diagnostic) {
	s.text = s.file.Defines.Text
	for i := range s.file.Defines.Parts {
		part := &s.file.Defines.Parts[i]
		if part.Kind == syntax.Invalid {
			continue
		}
		v := s.variable(part.Name)
		if part.Kind == syntax.Numeric {
			value, more := s.evaluate(part)
			if faults = append(faults, more...); value == nil {
				continue
			}
			v.number, v.text = value, []byte(value.String())
		} else if v.set {
			continue // of two strings, the first wins
		} else {
			v.text = part.Body.In(s.text)
		}
		v.set, v.capture = true, &Capture{Origin: Origin{Index: -1}, Name: v.name, Value: v.text, number: v.number}
	}
	return faults
}

// number returns the text that a numeric expression must match.
func (s *searcher) number(part *syntax.Part) (string, []syntax.Diagnostic) {
	value, faults := s.evaluate(part)
	if value == nil {
		return "", faults
	}
	text, ok := s.file.Format(s.text, part).Write(value)
	if !ok {
		return "", []syntax.Diagnostic{{Span: part.Body, Message: overflow}}
	}
	return text, nil
}

const (
	unsubstitutable = "unable to substitute variable or numeric expression: "
	overflow        = unsubstitutable + "overflow error"
)

// maxBits stops a few lines that square a number from exhausting memory.
const maxBits = 1 << 24

// evaluate returns the value of an expression, or nil and the reasons that it has none.
func (s *searcher) evaluate(part *syntax.Part) (*big.Int, []syntax.Diagnostic) {
	var faults []syntax.Diagnostic
	stack := make([]*big.Int, 0, 8)
	for _, term := range part.Terms {
		var value *big.Int
		switch term.Kind {
		case syntax.Number:
			value = term.Value(s.text)
		case syntax.Line, syntax.Variable:
			if term.Kind == syntax.Line && s.line > 0 {
				value = big.NewInt(int64(s.line))
			} else if v := s.valued(term.Span); v != nil {
				value = v.number
			} else {
				faults = append(faults, s.undefined(term.Span))
			}
		default:
			left, right := stack[len(stack)-2], stack[len(stack)-1]
			if stack = stack[:len(stack)-2]; left == nil || right == nil {
				break
			}
			if value = apply(term.Kind, left, right); value == nil {
				faults = append(faults, syntax.Diagnostic{Span: part.Body, Message: overflow})
			}
		}
		stack = append(stack, value)
	}
	return stack[0], faults
}

// apply returns nil for a division by zero, or a product past maxBits.
func apply(operator syntax.TermKind, left, right *big.Int) *big.Int {
	switch {
	case operator == syntax.Add:
		return new(big.Int).Add(left, right)
	case operator == syntax.Sub:
		return new(big.Int).Sub(left, right)
	case operator == syntax.Mul && left.BitLen()+right.BitLen() <= maxBits:
		return new(big.Int).Mul(left, right)
	case operator == syntax.Div && right.Sign() != 0:
		return new(big.Int).Quo(left, right)
	case operator == syntax.Mul || operator == syntax.Div:
		return nil
	case (operator == syntax.Min) == (left.Cmp(right) < 0):
		return left
	}
	return right
}
