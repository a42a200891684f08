package lit

import (
	"errors"
	"fmt"
	"strings"
)

// A passage is a command cut at its conditionals: %if c %{ then %} %else %{ otherwise %}.
type passage struct {
	pieces []piece
	read   bool // static reading has been through every branch in it
}

// A piece is plain text, followed by a conditional unless then is nil.
type piece struct {
	text            traced
	condition       Condition
	then, otherwise *passage
}

// parsePassage reads up to the end of text or, inside a branch, through its "%}".
func parsePassage(text traced, depth int) (p *passage, rest traced, err error) {
	if depth > maxNesting {
		return nil, text, fmt.Errorf("%%if is nested more than %d deep", maxNesting)
	}
	p = &passage{}
	for at := 0; ; {
		skip := strings.IndexByte(text.text[at:], '%')
		if skip < 0 {
			if depth > 0 {
				return nil, text, errors.New("a branch of %if lacks its closing %}")
			}
			p.pieces = append(p.pieces, piece{text: text})
			return p, traced{}, nil
		}
		at += skip
		switch here := text.text[at:]; {
		case depth > 0 && strings.HasPrefix(here, "%}"):
			p.pieces = append(p.pieces, piece{text: text.cut(0, at)})
			return p, text.from(at + len("%}")), nil
		case strings.HasPrefix(here, "%if "):
			next := piece{text: text.cut(0, at)}
			if text, err = next.parseConditional(text.from(at+len("%if ")), depth); err != nil {
				return nil, text, err
			}
			p.pieces, at = append(p.pieces, next), 0
		default:
			at++
		}
	}
}

func (p *piece) parseConditional(text traced, depth int) (rest traced, err error) {
	open := strings.Index(text.text, "%{")
	if open < 0 {
		return text, errors.New("%if needs %{ after its condition")
	}
	if p.condition, err = parseCondition(text.cut(0, open).trim()); err != nil {
		return text, fmt.Errorf("in %%if: %w", err)
	}
	if p.then, rest, err = parsePassage(text.from(open+len("%{")), depth+1); err != nil {
		return rest, err
	}
	after, found := strings.CutPrefix(strings.TrimLeft(rest.text, blanks), "%else")
	if !found {
		p.otherwise = &passage{}
		return rest, nil
	}
	if after, found = strings.CutPrefix(strings.TrimLeft(after, blanks), "%{"); !found {
		return rest, errors.New("%else needs %{ after it")
	}
	p.otherwise, rest, err = parsePassage(rest.from(len(rest.text)-len(after)), depth+1)
	return rest, err
}

// write adds the passage to out, taking the first branch where choose says so.
func (p *passage) write(out *joiner, choose func(*piece) bool) {
	p.read = true
	for i := range p.pieces {
		piece := &p.pieces[i]
		out.add(piece.text)
		if piece.then == nil {
			continue
		}
		if choose(piece) {
			piece.then.write(out, choose)
		} else {
			piece.otherwise.write(out, choose)
		}
		p.read = p.read && piece.then.read && piece.otherwise.read
	}
}

// maxReadings bounds the forms of one command that static reading gives.
const maxReadings = 32

// resolveBranches returns the one form of a command that the features select
// or, in static reading, enough forms to show every branch once.
func (e *expander) resolveBranches(text traced) (forms []traced, conditions []Condition, err error) {
	whole, _, err := parsePassage(text, 0)
	if err != nil {
		return []traced{text}, nil, err
	}
	choose := func(p *piece) bool {
		if e.Paths == nil {
			if !p.then.read {
				conditions = append(conditions, p.condition)
			}
			return !p.then.read
		}
		holds, bad := p.condition.Holds(e.Features)
		err = errors.Join(err, bad)
		return holds
	}
	for len(forms) == 0 || e.Paths == nil && !whole.read && len(forms) < maxReadings {
		var out joiner
		whole.write(&out, choose)
		forms = append(forms, out.joined())
	}
	return forms, conditions, err
}
