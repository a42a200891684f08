package lit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Condition is a boolean expression over features, such as
// "asserts && !target={{.*}}-aix", or XFAIL's "*".
type Condition struct {
	Word
	Features []Word // the operands, in order
}

// Holds reports whether the condition is true with these features available.
func (c Condition) Holds(features []string) (bool, error) {
	if c.Text == "*" {
		return true, nil
	}
	reader := conditionReader{rest: c.traced(), available: features, evaluate: true}
	return reader.all()
}

// HoldsWith reports whether the condition is true when its operands, as they are written, have these values.
func (c Condition) HoldsWith(operands map[string]bool) bool {
	reader := conditionReader{rest: c.traced(), given: operands}
	holds, _ := reader.all() // it is reported when it is read
	return holds || c.Text == "*"
}

func parseCondition(text traced) (Condition, error) {
	if text.text == "*" {
		return Condition{Word: newWord(text)}, nil
	}
	reader := conditionReader{rest: text}
	_, err := reader.all()
	return Condition{newWord(text), reader.operands}, err
}

// readConditions reads the comma-separated conditions of lines with one keyword.
func (s *Script) readConditions(text []byte, lines []Line) (conditions []Condition) {
	var pending joiner
	for i, line := range lines {
		for rest := line.body(text); rest.text != ""; {
			item, _, _ := strings.Cut(rest.text, ",")
			part := rest.cut(0, len(item)).trim()
			rest = rest.from(min(len(item)+1, len(rest.text)))
			if part.text == "" {
				continue
			}
			if strings.HasSuffix(part.text, `\`) {
				pending.add(part.cut(0, len(part.text)-1))
				if i == len(lines)-1 {
					s.complain(line.Span, `this line ends in \ but no %s line continues it`, line.Keyword)
				}
				continue
			}
			pending.add(part)
			condition, err := parseCondition(pending.joined())
			if pending = (joiner{}); err == nil && condition.Text == "*" && line.Keyword != XFail {
				err = errors.New("only XFAIL: accepts *")
			}
			if err != nil {
				s.complain(condition.Span, "in %s %v", line.Keyword, err)
			}
			conditions = append(conditions, condition)
		}
	}
	return conditions
}

// maxNesting bounds brackets in a condition, and %if inside %if.
const maxNesting = 200

// A conditionReader parses a condition and, if asked, evaluates it on the way.
type conditionReader struct {
	rest      traced
	evaluate  bool
	available []string
	given     map[string]bool
	operands  []Word
	err       error
}

func (r *conditionReader) all() (bool, error) {
	value := r.either(0)
	if r.rest = r.rest.trim(); r.rest.text != "" {
		r.expected("&& or ||")
	}
	return value, r.err
}

func (r *conditionReader) expected(what string) {
	if r.err == nil && r.rest.text == "" {
		r.err = fmt.Errorf("expected %s at the end", what)
	} else if r.err == nil {
		r.err = fmt.Errorf("expected %s before %.40q", what, r.rest.text)
	}
}

func (r *conditionReader) skip(token string) bool {
	r.rest = r.rest.trim()
	found := r.err == nil && strings.HasPrefix(r.rest.text, token)
	if found {
		r.rest = r.rest.from(len(token))
	}
	return found
}

func (r *conditionReader) either(depth int) bool {
	value := r.both(depth)
	for r.skip("||") {
		value = r.both(depth) || value
	}
	return value
}

func (r *conditionReader) both(depth int) bool {
	value := r.operand(depth)
	for r.skip("&&") {
		value = r.operand(depth) && value
	}
	return value
}

func (r *conditionReader) operand(depth int) bool {
	switch {
	case depth > maxNesting:
		r.expected("less nesting")
		return false
	case r.skip("!"):
		return !r.operand(depth + 1)
	case r.skip("("):
		value := r.either(depth + 1)
		if !r.skip(")") {
			r.expected(")")
		}
		return value
	}
	return r.feature()
}

// feature reads a name, in which {{regexes}} may stand.
func (r *conditionReader) feature() bool {
	var pattern strings.Builder
	text, length := r.rest.text, 0
	for {
		name := text[length : length+lengthOf(text[length:], "-+=.")]
		pattern.WriteString(regexp.QuoteMeta(name))
		length += len(name)
		if !strings.HasPrefix(text[length:], "{{") {
			break
		}
		regex, _, closed := strings.Cut(text[length+2:], "}}")
		if !closed || regex == "" {
			break
		}
		pattern.WriteString("(?:" + regex + ")")
		length += len(regex) + len("{{}}")
	}
	if length == 0 {
		r.expected("a feature")
		return false
	}
	name := text[:length]
	r.operands = append(r.operands, newWord(r.rest.cut(0, length)))
	r.rest = r.rest.from(length)
	if !r.evaluate || !strings.Contains(name, "{{") {
		return name == "true" || r.given[name] || slices.Contains(r.available, name)
	}
	regex, err := regexp.Compile("^" + pattern.String() + "$")
	if err != nil {
		r.err = errors.Join(r.err, err)
		return false
	}
	return regex.MatchString("true") || slices.ContainsFunc(r.available, regex.MatchString)
}
